import { v7 as uuid } from 'uuid';
import type { Prisma } from '@/generated/prisma/client';
import { isSnapshotOpen } from '@/lib/platform/database/snapshot';
import type { Database, Queries } from '@/lib/platform/database/types';
import type { StorePiece } from './read-document';
import type { ReadDocument } from './reader-messages';

const STAGING_MS = 60 * 60_000;
const CLEARED_AT_ONCE = 500;
const STORE_PIECE = `INSERT INTO "KnowledgePassage" ("documentId", position, page, text, terms)
  SELECT $1, * FROM json_to_recordset($2) AS passage(position int, page int, text text, terms text)`;

/** Stores a document that no search sees yet. Each piece is its own commit, so that audit rows get between. */
export async function stageDocument(
  { prisma, pool }: Database,
  facts: { name: string; bytes: number; uploadedBy: string },
  read: (store: StorePiece) => Promise<ReadDocument>,
): Promise<{ id: string } & ReadDocument> {
  const id = uuid();
  const note = (data: Prisma.KnowledgeDocumentUpdateManyMutationInput) =>
    prisma.knowledgeDocument.updateMany({ where: { id }, data });
  await prisma.knowledgeDocument.createMany({
    data: { ...facts, id, passageCount: 0, keepUntil: new Date(Date.now() + STAGING_MS) },
  });
  try {
    const document = await read((json) => pool.query(STORE_PIECE, [id, json]));
    await note({ pageCount: document.pages.pageCount, passageCount: document.passageCount });
    return { id, ...document };
  } catch (error) {
    // Should this fail too, the pieces are cleared away when their time is up.
    await note({ keepUntil: null }).catch(() => undefined);
    throw error;
  }
}

/** Call it in the transaction that adds or removes a document. */
export async function markChanged(db: Queries, connectionId: string): Promise<void> {
  await db.knowledgeBase.upsert({
    where: { connectionId },
    create: { connectionId },
    update: { revision: { increment: 1 } },
  });
}

/** Erases one short piece of the documents that were deleted or never finished. False when none is left. */
export async function clearSomeDiscarded({ pool }: Database): Promise<boolean> {
  const discarded = `SELECT id FROM "KnowledgeDocument"
    WHERE "connectionId" IS NULL AND ("keepUntil" IS NULL OR "keepUntil" < now()) ORDER BY id LIMIT 100`;
  const { rows } = await pool.query<{ id: string }>(discarded);
  if (rows.length === 0 || isSnapshotOpen({ pool })) return false;
  const ids = rows.map((row) => row.id);
  const passages = await pool.query(
    `DELETE FROM "KnowledgePassage" WHERE ctid = ANY(ARRAY(
       SELECT ctid FROM "KnowledgePassage" WHERE "documentId" = ANY($1) LIMIT ${CLEARED_AT_ONCE}))`,
    [ids],
  );
  if (passages.rowCount !== CLEARED_AT_ONCE)
    await pool.query(`DELETE FROM "KnowledgeDocument" WHERE id = ANY($1)`, [ids]);
  return true;
}
