import type { CallResult, Progress } from '@/lib/connectors/connector';
import { Cancellation } from '@/lib/platform/cancellation';
import { databaseAway } from '@/lib/platform/database/away';
import { validateArguments } from '@/lib/platform/validation/validator';
import { type ErrorCode, isPermitryError, PermitryError } from '@/lib/rules/errors';
import { type JsonObject, stringifyJson } from '@/lib/rules/json';
import type { ArgumentRules } from '@/lib/rules/narrowing';
import type { Access } from '@/lib/rules/operation-definition';
import { CallRecord } from './call-record';
import type { Caller } from './caller';
import { scrubbedResult } from './clean-result';
import { masking } from './controls/mask';
import { narrowCall, rulesFor } from './controls/narrow';
import { isControlled, passControls } from './controls/pass';
import type { Leave } from './controls/queues';
import { admit } from './decide';
import { invokeFunction, type Trial } from './functions/invoke-function';
import type { Gateway } from './gateway';
import type { ConnectionEntry, OperationEntry } from './policy/load';
import { recheck } from './recheck';
import { scrubError } from './sessions';
import { answerSearch, unwrapSearchCall } from './tool-search';

const LONGEST_NAME = 128;
const REFUSALS = new Set<ErrorCode>([
  'refused',
  'not_found',
  'unauthorized',
  'invalid_arguments',
  'rate_limited',
  'paused',
  'approval_pending',
  'approval_denied',
]);

export interface Call {
  caller: Caller;
  toolName: string;
  arguments: JsonObject;
  cancellation?: Cancellation;
  onProgress?: (progress: Progress) => void;
  trial?: Trial;
  /** A read that a person tries before registering it. It takes the place of the named tool. */
  unregistered?: OperationEntry;
  /** Set on a call that came through `call_read_tool` or `call_write_tool`. */
  onlyAccess?: Access;
  /** Set once the arguments have been narrowed by these. */
  rules?: ArgumentRules;
}

export interface Invoked {
  callId: string;
  /** A serialised, scrubbed MCP result. */
  json: string;
  isError: boolean;
}

/**
 * The one door in: check, narrow, validate, limit, audit, call, scrub, record. The policy must have been current since the
 * call arrived. Every failure is a `PermitryError` that carries the call's id.
 */
export async function invoke(gateway: Gateway, asked: Call): Promise<Invoked> {
  const { policy, audit } = gateway;
  let call = unwrapSearchCall(policy, asked);
  const toolName = call.toolName.slice(0, LONGEST_NAME);
  let argumentsJson = stringifyJson(call.arguments);
  const record = new CallRecord(audit, call.caller, toolName, argumentsJson);
  const auditBehind = audit.keepUp(record.at);
  if (auditBehind) await auditBehind.then(() => policy.current());

  const operation = call.unregistered ?? policy.operations.byName.get(toolName);
  let leave: Leave | undefined;
  try {
    const found = answerSearch(gateway, call, argumentsJson);
    if (found) {
      const json = await found;
      record.finish('ok');
      return { callId: record.id, json, isError: false };
    }
    if (!operation) return await invokeFunction(gateway, call, record);
    record.operation = call.unregistered ? { connectionId: operation.connectionId } : operation;
    const connection = admit(policy, call.caller, operation);
    const { scrubber } = gateway.sessions.of(connection);
    record.argumentsJson = scrubber.json(argumentsJson);
    const rules = rulesFor(policy, call.caller, operation);
    if (rules) {
      call = narrowCall(call, operation, rules);
      argumentsJson = stringifyJson(call.arguments);
      record.argumentsJson = scrubber.json(argumentsJson);
    }
    const validating = validateArguments(toolName, operation.definition.inputSchema, argumentsJson, call);
    if (validating) {
      await validating;
      await recheck(gateway, call, operation, connection);
    }
    if (isControlled(policy, call, operation, connection))
      leave = await passControls(gateway, call, operation, connection, record);
    if (operation.access === 'write') {
      await record.commitIntent();
      await recheck(gateway, call, operation, connection);
    }
    const sending = operation.controls?.maskResults ? sendMasked : send;
    const { json, isError, usage } = await sending(gateway, call, operation, connection, argumentsJson);
    record.finish(isError ? 'error' : 'ok', usage && { usage });
    if (!isError && !operation.testedAt && !call.unregistered) {
      gateway.platform.events.emit('operationSucceeded', operation.id, operation.definition);
    }
    return { callId: record.id, json, isError };
  } catch (thrown) {
    const error = isPermitryError(thrown)
      ? thrown
      : (databaseAway(thrown) ?? unexpected(gateway, thrown, record.id));
    record.finish(REFUSALS.has(error.code) ? 'refused' : 'failed', {
      access: operation?.access,
      error: error.body,
    });
    throw new PermitryError(error.code, error.message, { ...error.facts, callId: record.id });
  } finally {
    leave?.();
  }
}

function send(
  gateway: Gateway,
  call: Call,
  operation: OperationEntry,
  connection: ConnectionEntry,
  argumentsJson: string,
): Promise<CallResult> {
  const { caller, arguments: values, cancellation = new Cancellation(), onProgress } = call;
  const { session, scrubber } = gateway.sessions.of(connection);
  const { callMs } = gateway.platform.config.limits;
  if (cancellation.reason) return Promise.reject(cancellation.reason);

  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => cancellation.cancel(timedOut(operation, callMs)), callMs);
    const fail = (thrown: unknown) => {
      clearTimeout(timer);
      const error = scrubError(scrubber, thrown);
      gateway.health.failed(connection.id, error);
      reject(error);
    };
    // The call ends here and now, whether or not the connector stops promptly.
    cancellation.onCancel(fail);
    session
      .call(operation.definition, {
        arguments: values,
        argumentsJson,
        access: operation.access,
        callerId: caller.id,
        labels: connection.sendLabels ? caller.labels : undefined,
        cancellation,
        onProgress: onProgress && ((progress) => onProgress(scrubber.value(progress))),
        recheck: () => recheck(gateway, call, operation, connection),
      })
      .then((result) => {
        clearTimeout(timer);
        gateway.health.answered(connection.id);
        const { isError, usage } = result;
        const json = scrubbedResult(connection.origin, scrubber, result.json);
        resolve(
          typeof json === 'string'
            ? { json, isError, usage }
            : json.then((json) => ({ json, isError, usage })),
        );
      })
      .catch(fail);
  });
}

const sendMasked = masking(send);

function timedOut({ toolName, access }: OperationEntry, callMs: number): PermitryError {
  const advice =
    access === 'write' ? 'It may have run: check before calling it again.' : 'Try again, or ask for less.';
  return new PermitryError(
    'timeout',
    `${toolName} timed out after ${callMs / 1000} seconds and was cancelled. ${advice}`,
  );
}

function unexpected(gateway: Gateway, thrown: unknown, requestId: string): PermitryError {
  gateway.platform.log.error({ err: thrown, requestId }, 'A call failed inside Permitry');
  return new PermitryError(
    'internal',
    "The call failed inside Permitry. An admin can find the cause in the server's log.",
  );
}
