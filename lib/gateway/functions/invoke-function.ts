import { dataResult, errorResult, textResult } from '@/lib/connectors/results';
import { Cancellation } from '@/lib/platform/cancellation';
import type { Fault, Outcome } from '@/lib/platform/sandbox/messages';
import { validateArguments } from '@/lib/platform/validation/validator';
import { PermitryError } from '@/lib/rules/errors';
import { parseJson } from '@/lib/rules/json';
import type { CallRecord } from '../call-record';
import { refuseIfPaused } from '../controls/pause';
import { keyEnded, noSuchTool } from '../decide';
import type { Gateway } from '../gateway';
import type { Call, Invoked } from '../invoke';
import { accessOfFunction, admitFunction, pinnedFunction } from './decide';
import type { FunctionEntry } from './entry';
import { InnerCalls } from './inner-calls';

/** A person's run of a function that no agent has to pin. */
export interface Trial {
  entry: FunctionEntry;
  /** Stands around each inner call, to show it or to refuse it. */
  watch(call: Call, send: () => Promise<Invoked>): Promise<Invoked>;
  onLog(text: string): void;
  onFault(fault: Fault): void;
}

/** The part of `invoke` for a name that is no operation's. */
export async function invokeFunction(gateway: Gateway, call: Call, record: CallRecord): Promise<Invoked> {
  const { policy, sessions } = gateway;
  const { argumentsJson } = record;
  const entry = admit(gateway, call);
  for (const id of entry.operationIds) {
    const connection = policy.connections.byId.get(policy.operations.byId.get(id)?.connectionId ?? '');
    if (connection) record.argumentsJson = sessions.of(connection).scrubber.json(record.argumentsJson);
  }
  async function admitAgain() {
    await policy.current();
    admit(gateway, call);
  }
  await validateArguments(entry.toolName, entry.inputSchema, argumentsJson, call)?.then(admitAgain);
  if (accessOfFunction(policy, entry) === 'write') await record.commitIntent().then(admitAgain);

  const inner = new InnerCalls(gateway, call, entry, record.id);
  const outcome = await run(gateway, call, entry, argumentsJson, inner);
  if ('fault' in outcome) {
    call.trial?.onFault(outcome.fault);
    const { line, message } = outcome.fault;
    const text = `${entry.toolName} failed${line ? ` at line ${line}` : ''}: ${message}${afterWrites(inner)}`;
    record.finish('error', { error: { code: 'function_failed', message: text } });
    return { callId: record.id, ...errorResult(text) };
  }
  const value = parseJson(outcome.text);
  const result = typeof value === 'string' ? textResult(value) : dataResult(value);
  record.finish('ok');
  return { callId: record.id, ...result };
}

function admit({ policy }: Gateway, { caller, toolName, trial }: Call): FunctionEntry {
  if (caller.keyId !== undefined && !policy.keys.byId.has(caller.keyId)) throw keyEnded();
  const entry = trial?.entry ?? pinnedFunction(policy, caller, toolName);
  if (!entry) throw noSuchTool(toolName.slice(0, 128));
  admitFunction(policy, entry);
  refuseIfPaused(policy, caller, entry.toolName, accessOfFunction(policy, entry));
  return entry;
}

async function run(
  { sandbox, policy, platform }: Gateway,
  { cancellation = new Cancellation(), trial }: Call,
  entry: FunctionEntry,
  inputJson: string,
  inner: InnerCalls,
): Promise<Outcome> {
  const { callMs } = platform.config.limits;
  const timer = setTimeout(() => {
    const message = `${entry.toolName} timed out after ${callMs / 1000} seconds and was cancelled.`;
    cancellation.cancel(new PermitryError('timeout', message + afterWrites(inner)));
  }, callMs);
  cancellation.onCancel((reason) => inner.cancel(reason));
  const toolNames = entry.operationIds.flatMap((id) => policy.operations.byId.get(id)?.toolName ?? []);
  try {
    return await sandbox.run({
      owner: entry.id,
      task: { kind: 'run', code: entry.code, inputJson, toolNames, logs: trial !== undefined },
      cancellation,
      call: inner.call,
      log: (text) => trial?.onLog(text),
    });
  } finally {
    await inner.settle();
    clearTimeout(timer);
  }
}

function afterWrites({ writes }: InnerCalls): string {
  if (writes.length === 0) return '';
  return `\nIt had already called ${[...new Set(writes)].join(', ')}: check what changed before calling it again.`;
}
