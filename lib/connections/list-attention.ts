import { z } from 'zod';
import { type Context, defineUseCase } from '@/lib/use-case/define';
import { describeConnections } from './view';

type View = Awaited<ReturnType<typeof describeConnections>>[number];

export interface AttentionItem {
  kind: 'approvals' | 'needs_sign_in' | 'untested' | 'failing' | 'discovery_failed' | 'consents' | 'changes';
  connection: { slug: string; name: string; type: string };
  message: string;
}

const tools = (count: number) => `${count} ${count === 1 ? 'tool' : 'tools'}`;

function describeChanges({ changed, added, withdrawn, toReview }: View['counts']): string {
  const other = toReview - changed - added - withdrawn;
  const parts = [
    changed > 0 && `${tools(changed)} changed by the server`,
    added > 0 && `${tools(added)} added`,
    withdrawn > 0 && `${tools(withdrawn)} withdrawn`,
    other > 0 && `${other} more to look at`,
  ];
  return `${parts.filter(Boolean).join(', ')}.`;
}

function attentionFor(
  { slug, name, type, status, problem, counts }: View,
  discoveryProblem: string | null | undefined,
): AttentionItem[] {
  if (status === 'off') return [];
  const items: AttentionItem[] = [];
  const add = (kind: AttentionItem['kind'], message: string) =>
    items.push({ kind, message, connection: { slug, name, type } });
  if (status !== 'ok') add(status, problem?.message ?? 'It has not passed its connection test yet.');
  else if (discoveryProblem) add('discovery_failed', discoveryProblem);
  if (counts.pendingConsents > 0)
    add('consents', `${tools(counts.pendingConsents)} cannot run until an admin consents.`);
  if (counts.toReview > 0) add('changes', describeChanges(counts));
  return items;
}

async function waitingCalls({ db }: Context): Promise<AttentionItem[]> {
  const approvals = await db.approval.findMany({
    where: { status: 'pending', expiresAt: { gt: new Date() } },
    select: { operation: { select: { connection: { select: { slug: true, name: true, type: true } } } } },
  });
  const connections = approvals.map(({ operation }) => operation.connection);
  return Array.from(new Map(connections.map((each) => [each.slug, each])).values(), (connection) => {
    const count = connections.filter(({ slug }) => slug === connection.slug).length;
    return {
      kind: 'approvals',
      connection,
      message: `${count} ${count === 1 ? 'call waits' : 'calls wait'} for an admin's answer.`,
    };
  });
}

const URGENCY: AttentionItem['kind'][] = [
  'approvals',
  'needs_sign_in',
  'failing',
  'consents',
  'changes',
  'discovery_failed',
  'untested',
];

export const listAttention = defineUseCase({
  summary:
    "List what needs a person's eye: approvals, sign-ins, failing connections, pending consents and changed tools.",
  route: 'GET /attention',
  role: 'viewer',
  input: z.object({}),
  async run(context) {
    const connections = await context.db.connection.findMany({
      include: { discovery: { select: { problem: true } } },
      orderBy: { slug: 'asc' },
    });
    const items = (await describeConnections(context, connections)).flatMap((view, index) =>
      attentionFor(view, connections[index]?.discovery?.problem),
    );
    items.push(...(await waitingCalls(context)));
    return {
      items: items.sort((a, b) => URGENCY.indexOf(a.kind) - URGENCY.indexOf(b.kind)),
      nextCursor: null,
    };
  },
});
