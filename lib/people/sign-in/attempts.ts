import { hashKey } from '@/lib/platform/credentials/keys';
import type { Database, Queries } from '@/lib/platform/database/types';
import { slidingCount } from '@/lib/platform/sliding-count';
import { PermitryError } from '@/lib/rules/errors';

const WINDOW_SECONDS = 15 * 60;
const PER_ACCOUNT_AND_ADDRESS = 10;
/** Higher, so that one stranger cannot lock an account for everyone. */
const PER_ACCOUNT = 50;
const PER_ADDRESS = 100;

// Hashed, because people type passwords into the email field.
const accountKey = (email: string) => `account:${hashKey(email)}`;

const countOne = slidingCount({ name: 'SignInAttempts', key: 'key', ends: 'expiresAt' });

const dropExpired = ({ prisma }: Database) =>
  prisma.signInAttempts.deleteMany({ where: { expiresAt: { lte: new Date() } } });

async function count({ pool }: Database, key: string, most: number): Promise<void> {
  const waitMs = await countOne(pool, key, { most, seconds: WINDOW_SECONDS });
  if (waitMs === undefined) return;
  const retryAfterSeconds = Math.ceil(waitMs / 1000);
  const minutes = Math.ceil(retryAfterSeconds / 60);
  throw new PermitryError(
    'rate_limited',
    `Too many attempts. Try again in ${minutes === 1 ? 'a minute' : `${minutes} minutes`}, or ask an admin for a password link.`,
    { retryAfterSeconds },
  );
}

/** Counts before the password is checked, so that attempts sent at once gain nothing. */
export async function countAttempt(db: Database, email: string, address?: string): Promise<void> {
  await dropExpired(db);
  const from = hashKey(address ?? '');
  if (address) await count(db, `address:${from}`, PER_ADDRESS);
  await count(db, `${accountKey(email)}:${from}`, PER_ACCOUNT_AND_ADDRESS);
  await count(db, accountKey(email), PER_ACCOUNT);
}

/** A browser that has signed in to the account before has a count of its own. */
export async function countAttemptOfKnownBrowser(db: Database, email: string, mark: string): Promise<void> {
  await dropExpired(db);
  await count(db, `${accountKey(email)}:${hashKey(mark)}`, PER_ACCOUNT_AND_ADDRESS);
}

export async function forgetAttempts(db: Queries, email: string, address?: string): Promise<void> {
  await db.signInAttempts.deleteMany({ where: { key: { startsWith: accountKey(email) } } });
  // A whole office may share an address, so a success does not count against it.
  if (!address) return;
  await db.$executeRaw`
    UPDATE "SignInAttempts" SET recent = recent || coalesce((
      SELECT jsonb_build_object(lapses, count::int - 1) FROM jsonb_each(recent) AS counts(lapses, count)
      WHERE count::int > 0 ORDER BY lapses::bigint DESC LIMIT 1), '{}')
    WHERE key = ${`address:${hashKey(address)}`}`;
}
