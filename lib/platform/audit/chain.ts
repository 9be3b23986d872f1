import { createHmac, type KeyObject } from 'node:crypto';
import type { AuditEntry } from './records';

export type AuditKey = KeyObject;

/** Changes run one at a time across processes, so they share one chain. */
export const CHANGES_CHAIN = 0;

export interface ChainHead {
  chainId: number;
  sequence: number;
  hash: string;
}

const UNSTORABLE = /[\p{Cc}\p{Surrogate}]/gu;

/** PostgreSQL's text holds no NUL or half surrogate, and tabs and line ends part our fields. JSON text escapes them all. */
export const storable = (text: string) => text.replace(UNSTORABLE, '\uFFFD');

/** The columns that many records of a batch have in common. */
function sharedFields(entry: AuditEntry): string {
  const { kind, action, actor, outcome, agentId, connectionId, operationId, runId, labels } = entry;
  return [
    kind,
    storable(action),
    storable(actor),
    outcome,
    agentId,
    connectionId,
    operationId,
    runId,
    labels,
  ].join('\t');
}

function ownFields(sequence: number, entry: AuditEntry): string {
  return [sequence, entry.id, entry.at, entry.durationUs, entry.parentId, entry.arguments, entry.detail].join(
    '\t',
  );
}

const joinFields = (chainId: number, shared: string, own: string) => `${chainId}\t${shared}\t${own}`;

/** Every stored column but the hash, as it is hashed. */
export function recordText(chainId: number, sequence: number, entry: AuditEntry): string {
  return joinFields(chainId, sharedFields(entry), ownFields(sequence, entry));
}

export function recordHash(key: AuditKey, previousHash: string, text: string): string {
  return createHmac('sha256', key)
    .update(previousHash + text)
    .digest('base64url');
}

/** Vouches for where a chain ends (`head`) or where retention left it (`trimmed`). */
export function sealMark(
  key: AuditKey,
  mark: 'head' | 'trimmed',
  { chainId, sequence, hash }: ChainHead,
): string {
  return createHmac('sha256', key).update(`${mark}:${chainId}:${sequence}:${hash}`).digest('base64url');
}

/** The chain of changes is made by a migration, which has no key, so its empty head has no seal. */
export function isHeadSealed(key: AuditKey, head: ChainHead, seal: string): boolean {
  if (head.chainId === CHANGES_CHAIN && head.sequence === 0 && head.hash === '') return true;
  return seal === sealMark(key, 'head', head);
}

/** An entry in its place in a chain. */
export interface Link {
  entry: AuditEntry;
  sequence: number;
  hash: string;
  /** Equal for links that differ only in their id, time, duration, parent, arguments and detail. */
  shared: string;
}

export interface Extension {
  head: ChainHead;
  seal: string;
  links: Link[];
}

export function extendChain(key: AuditKey, from: ChainHead, entries: readonly AuditEntry[]): Extension {
  const { chainId } = from;
  let { sequence, hash } = from;
  const links = entries.map((entry) => {
    const shared = sharedFields(entry);
    hash = recordHash(key, hash, joinFields(chainId, shared, ownFields(++sequence, entry)));
    return { entry, sequence, hash, shared };
  });
  const head = { chainId, sequence, hash };
  return { head, seal: sealMark(key, 'head', head), links };
}
