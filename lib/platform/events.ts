import { EventEmitter } from 'node:events';
import type { Approval, Grant } from '@/generated/prisma/client';
import type { ErrorBody } from '@/lib/rules/errors';
import type { AuditEntry } from './audit/records';

/** What lower layers tell the ones above, within one process. */
interface EventMap {
  /** A server said that its tools changed. */
  serverAnnouncedChange: [connectionId: string];
  /** A call to an Untested operation succeeded. `definition` is the one that ran. */
  operationSucceeded: [operationId: string, definition: unknown];
  /** A connection stopped answering (with why), or answers again. */
  connectionHealthChanged: [connectionId: string, problem: ErrorBody | undefined];
  /** A provider would not renew a connection's OAuth grant. One process emits it, once. */
  signInEnded: [connectionId: string, problem: string];
  /** This OAuth grant's row was deleted, and the change is committed. */
  grantDropped: [grant: Grant];
  /** A call was put before the admins. One process emits it, once. */
  approvalRequested: [approval: Approval];
  /** A discovery saved these changes: the tools' names, by what happened to them. */
  toolsChanged: [connectionId: string, changes: Record<string, string[]>];
  /** A batch of call records is about to be stored. Metrics and the log read it, and so cost a call nothing. */
  callsRecorded: [entries: readonly AuditEntry[]];
  /** The snapshot took in a change that may alter these agents' tools or keys. */
  agentsChanged: [agentIds: ReadonlySet<string>];
}

export type Events = EventEmitter<EventMap>;

export function createEvents(): Events {
  return new EventEmitter<EventMap>();
}
