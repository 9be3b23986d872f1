import { sizeText } from '@/lib/rules/size-text';

import type { Limits } from '../config';

export type SandboxLimits = Pick<
  Limits,
  | 'functionComputeMs'
  | 'functionMemoryBytes'
  | 'functionOutputBytes'
  | 'functionCalls'
  | 'functionRuns'
  | 'jsonDepth'
>;

export interface WorkerSetup {
  limits: SandboxLimits;
  /** While the worker computes: the `Date.now()` at which it must have stopped. Otherwise 0. */
  deadline: BigInt64Array;
}

export type Task =
  | { kind: 'compile'; source: string }
  | { kind: 'run'; code: string; inputJson: string; toolNames: string[]; logs: boolean };

export interface Fault {
  message: string;
  /** In the author's source. */
  line?: number;
}

/** `text` is a run's result as JSON, or the compiled code. */
export type Outcome = { text: string } | { fault: Fault };

export interface CallFailure {
  message: string;
  code: string;
  check?: string;
}

/** A serialised MCP result, or why there is none. */
export type Answer = { kind: 'answer'; id: number } & ({ json: string } | { failure: CallFailure });

export type ToWorker = Task | Answer;

export type FromWorker =
  | { kind: 'ready' }
  | { kind: 'call'; id: number; toolName: string; argumentsJson: string }
  | { kind: 'log'; text: string }
  /** A worker that is `spent` holds memory that only ending it gives back. */
  | { kind: 'done'; outcome: Outcome; spent: boolean };

export const LIMIT_MESSAGES = {
  time: ({ functionComputeMs }) =>
    `It passed its time limit of ${functionComputeMs} ms of computing. Look for an endless loop.`,
  memory: ({ functionMemoryBytes }) =>
    `It passed its memory limit of ${sizeText(functionMemoryBytes)}. Hold less data at once.`,
  result: ({ functionOutputBytes }) =>
    `Its result is too large: the limit is ${sizeText(functionOutputBytes)}. Return only what the caller needs.`,
  arguments: ({ functionOutputBytes }) =>
    `The arguments of a call are too large: the limit is ${sizeText(functionOutputBytes)}. Send less.`,
  depth: ({ jsonDepth }) => `It gave a value that nests deeper than the limit of ${jsonDepth} levels.`,
  calls: ({ functionCalls }) => `It passed its limit of ${functionCalls} calls. Make fewer in one run.`,
} satisfies Record<string, (limits: SandboxLimits) => string>;
