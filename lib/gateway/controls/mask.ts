import type { CallResult, Progress } from '@/lib/connectors/connector';
import { type ErrorFacts, isPermitryError, PermitryError } from '@/lib/rules/errors';
import { maskText, maskValue } from '@/lib/rules/masking';
import { maskedResult } from '../clean-result';
import type { Gateway } from '../gateway';
import type { Call } from '../invoke';
import type { ConnectionEntry, OperationEntry } from '../policy/load';

type Send = (
  gateway: Gateway,
  call: Call,
  operation: OperationEntry,
  connection: ConnectionEntry,
  argumentsJson: string,
) => Promise<CallResult>;

const maskProgress = ({ progress, total, message }: Progress) => ({
  progress,
  total,
  message: message && maskText(message),
});

/** `send`, masking all three ways in which a system's words come back: progress, the result and an error. */
export function masking(send: Send): Send {
  return async (gateway, { onProgress, ...call }, operation, connection, argumentsJson) => {
    try {
      const masked: Call = {
        ...call,
        onProgress: onProgress && ((progress) => onProgress(maskProgress(progress))),
      };
      const result = await send(gateway, masked, operation, connection, argumentsJson);
      return { ...result, json: await maskedResult(connection.origin, result.json) };
    } catch (error) {
      if (!isPermitryError(error)) throw error;
      throw new PermitryError(error.code, maskText(error.message), maskValue(error.facts) as ErrorFacts);
    }
  };
}
