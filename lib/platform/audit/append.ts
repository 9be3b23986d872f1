import { escapeLiteral, type QueryConfig } from 'pg';
import { BinaryRows } from '@/lib/platform/database/binary-rows';
import { copyIn } from '@/lib/platform/database/copy-in';
import { type Extension, storable } from './chain';

const COLUMN_COUNT = 18;
export const COPY_RECORDS = `COPY "AuditRecord" (
  "chainId", kind, action, actor, outcome, "agentId", "connectionId", "operationId", "runId", labels,
  sequence, id, at, "durationUs", "parentId", arguments, detail, hash) FROM STDIN (FORMAT binary)`;

/** The two statements of one query commit together, so the records and the head move as one. */
export function appendQuery(batch: Extension, settings?: { query_timeout?: number }): QueryConfig {
  const { head, seal } = batch;
  const moveHead = `UPDATE "AuditChain" SET "headSequence" = ${head.sequence},
    "headHash" = ${escapeLiteral(head.hash)}, "headSeal" = ${escapeLiteral(seal)} WHERE id = ${head.chainId}`;
  return copyIn(`${moveHead}; ${COPY_RECORDS}`, encode(batch), settings);
}

/** A server that got only the start of a batch waits for the rest for hours, and its locks keep every retry out. */
export const abandonQuery = ({ head }: Extension): QueryConfig => ({
  text: `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE usename = session_user AND state = 'active' AND starts_with(query, 'UPDATE "AuditChain"') AND strpos(query, $1) > 0`,
  values: [head.hash],
});

function encode({ head, links }: Extension): Buffer {
  const rows = new BinaryRows();
  const written = new Map<string, [start: number, end: number]>();
  for (const { entry, sequence, hash, shared } of links) {
    const start = rows.row(COLUMN_COUNT).length;
    const earlier = written.get(shared);
    if (earlier) rows.repeat(...earlier);
    else {
      rows.integer(head.chainId).text(entry.kind).text(storable(entry.action)).text(storable(entry.actor));
      rows.text(entry.outcome).uuid(entry.agentId).uuid(entry.connectionId).uuid(entry.operationId);
      rows.text(entry.runId || undefined).text(entry.labels);
      written.set(shared, [start, rows.length]);
    }
    rows.bigint(sequence).uuid(entry.id).time(entry.at).integer(entry.durationUs).uuid(entry.parentId);
    rows.text(entry.arguments).text(entry.detail).text(hash);
  }
  return rows.finish();
}
