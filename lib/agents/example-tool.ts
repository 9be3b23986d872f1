import { factsFor } from '@/lib/gateway/decide';
import type { Policy } from '@/lib/gateway/policy/policy';
import { firstFailure } from '@/lib/rules/five-checks';

/** A tool that the agent can call as a trial: a read that needs no arguments. Never a write, since people paste it unread. */
export function exampleToolOf(policy: Policy, agentId: string): string | null {
  for (const id of policy.agents.byId.get(agentId)?.version?.assignments.keys() ?? []) {
    const operation = policy.operations.byId.get(id);
    if (operation?.access !== 'read' || operation.definition.inputSchema.required?.length) continue;
    if (!firstFailure(factsFor(policy, { audience: 'agent', agentId }, operation))) return operation.toolName;
  }
  return null;
}
