import type { Grant } from '@/generated/prisma/client';
import { openGrant } from '@/lib/platform/oauth/grant-store';
import type { GrantSecret } from '@/lib/platform/oauth/types';
import type { Services } from '@/lib/use-case/services';

/** A provider may end everything that a person gave one client, or every client of one project. */
function mayEndTogether(one: GrantSecret, other: GrantSecret): boolean {
  if (new URL(one.provider.tokenUrl).origin !== new URL(other.provider.tokenUrl).origin) return false;
  return (
    one.client?.id === other.client?.id ||
    (one.client?.source === 'typed' && other.client?.source === 'typed')
  );
}

/** Asks the provider to end a grant whose row is gone, unless that could end another one too. */
export async function revokeGrant(
  { db, sealer, egress }: Services,
  row: Grant,
  signal: AbortSignal,
): Promise<void> {
  const secret = openGrant(sealer, row);
  const { provider, client, tokens } = secret;
  if (!provider.revocationUrl || !client || !tokens) return;
  const others = await db.grant.findMany({ where: { status: { in: ['active', 'waiting'] } } });
  if (others.some((other) => mayEndTogether(secret, openGrant(sealer, other)))) return;
  const { revokeTokens } = await import('@/lib/platform/oauth/tokens');
  await revokeTokens({ provider, client, tokens }, { fetch: egress.fetch, signal });
}
