import { narrowArguments } from '@/lib/rules/narrow-arguments';
import type { ArgumentRules } from '@/lib/rules/narrowing';
import type { Caller } from '../caller';
import { versionOf } from '../decide';
import type { Call } from '../invoke';
import type { OperationEntry } from '../policy/load';
import type { Policy } from '../policy/policy';

export function rulesFor(
  policy: Policy,
  caller: Pick<Caller, 'agentId' | 'version'>,
  operation: OperationEntry,
): ArgumentRules | undefined {
  return versionOf(policy, caller)?.narrowing?.get(operation.id);
}

/** The call as it will be sent. Only a session's labels count, because whoever holds a key can name any run. */
export function narrowCall(call: Call, { toolName, definition }: OperationEntry, rules: ArgumentRules): Call {
  const subject = { toolName, schema: definition.inputSchema, rules };
  return { ...call, rules, arguments: narrowArguments(subject, call.arguments, call.caller.sessionLabels) };
}
