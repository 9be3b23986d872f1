import { type Operation, Prisma } from '@/generated/prisma/client';
import type { Queries } from '@/lib/platform/database/types';
import { PermitryError } from '@/lib/rules/errors';
import type { Circumstances, OperationState } from '@/lib/rules/operation-state';
import type { Actor } from '@/lib/use-case/define';
import { restrictionsAround } from './restrictions';

export interface StoredOperation extends OperationState {
  id: string;
  connectionId: string;
  name: string;
  toolName: string;
}

export const toStored = (row: Operation) => row as unknown as StoredOperation;

export async function loadOperations(
  db: Queries,
  where: Prisma.OperationWhereInput,
): Promise<StoredOperation[]> {
  return (await db.operation.findMany({ where, orderBy: { name: 'asc' } })).map(toStored);
}

export async function findOperationRow(db: Queries, id: string): Promise<Operation> {
  const row = await db.operation.findUnique({ where: { id } });
  if (!row) throw new PermitryError('not_found', 'There is no such operation. It may have been deleted.');
  return row;
}

export const findOperation = async (db: Queries, id: string) => toStored(await findOperationRow(db, id));

export const isAdminInPerson = (actor: Actor) =>
  actor.role === 'admin' && (actor.via === 'studio' || actor.via === 'api');

export async function circumstancesOf(
  db: Queries,
  actor: Actor,
  connectionId: string,
): Promise<Circumstances> {
  const organisation = await db.organisation.findFirst({ select: { automaticConsent: true } });
  const revoked = await db.operation.findFirst({
    where: { connectionId, consent: 'revoked' },
    select: { id: true },
  });
  return {
    who: actor.name,
    byAdmin: isAdminInPerson(actor),
    now: new Date(),
    automaticConsent: organisation?.automaticConsent ?? true,
    revocationStands: revoked !== null,
    restrictions: isAdminInPerson(actor) ? [] : await restrictionsAround(db, connectionId),
  };
}

const COLUMN_TYPES: Record<keyof StoredOperation, string> = {
  id: 'uuid',
  connectionId: 'uuid',
  name: 'text',
  toolName: 'text',
  source: '"OperationSource"',
  definition: 'json',
  proposedDefinition: 'json',
  replacedDefinition: 'json',
  notice: '"OperationNotice"',
  writtenDescription: 'text',
  writtenParameters: 'json',
  enabled: 'boolean',
  withdrawn: 'boolean',
  access: '"Access"',
  accessSource: '"AccessSource"',
  accessSetBy: 'text',
  accessSetAt: 'timestamptz',
  accessChecked: 'boolean',
  readClaimed: 'boolean',
  consent: '"Consent"',
  consentBy: 'text',
  consentAt: 'timestamptz',
  consentNeedsAdmin: 'boolean',
  twinOf: 'text',
  timesAskedAgain: 'integer',
  availableToAgents: 'boolean',
  availableToFunctions: 'boolean',
  testedAt: 'timestamptz',
};

type Column = keyof StoredOperation;

const COLUMNS = Object.keys(COLUMN_TYPES) as Column[];
const ROWS_PER_STATEMENT = 500;

const listOf = (columns: Column[], write: (column: Column) => string) =>
  Prisma.raw(columns.map(write).join(', '));
const typed = (column: Column) => `given."${column}"::${COLUMN_TYPES[column]}`;

/** The rows as tables named `given`. JSON columns travel as text, since PostgreSQL cannot unpack `\u0000`. */
function* asTables(operations: StoredOperation[], columns: Column[]): Generator<Prisma.Sql> {
  const cell = (operation: StoredOperation, column: Column) =>
    COLUMN_TYPES[column] === 'json' && operation[column] !== null
      ? JSON.stringify(operation[column])
      : operation[column];
  for (let start = 0; start < operations.length; start += ROWS_PER_STATEMENT) {
    const rows = operations
      .slice(start, start + ROWS_PER_STATEMENT)
      .map((operation) => columns.map((column) => cell(operation, column)));
    yield Prisma.sql`(SELECT ${listOf(columns, (column) => `cells->>${columns.indexOf(column)} AS "${column}"`)}
      FROM jsonb_array_elements(${JSON.stringify(rows)}::text::jsonb) AS cells) AS given`;
  }
}

export async function insertOperations(db: Queries, operations: StoredOperation[]): Promise<void> {
  for (const given of asTables(operations, COLUMNS)) {
    await db.$executeRaw`INSERT INTO "Operation" (${listOf(COLUMNS, (column) => `"${column}"`)})
      SELECT ${listOf(COLUMNS, typed)} FROM ${given}`;
  }
}

export interface Transition {
  before: StoredOperation;
  after: StoredOperation;
}

/** Writes only the columns that some transition touched, so that a bulk switch does not resend definitions. */
export async function saveTransitions(db: Queries, transitions: Transition[]): Promise<void> {
  const moved = transitions.filter(({ before, after }) => before !== after);
  const columns = COLUMNS.filter((column) =>
    moved.some(({ before, after }) => before[column] !== after[column]),
  );
  if (columns.length === 0) return;
  const rows = moved.map(({ after }) => after);
  for (const given of asTables(rows, ['id', ...columns])) {
    await db.$executeRaw`UPDATE "Operation" SET ${listOf(columns, (column) => `"${column}" = ${typed(column)}`)}
      FROM ${given} WHERE "Operation".id = given.id::uuid`;
  }
}
