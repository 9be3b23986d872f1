import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import { codeOf, isPermitryError, messageOf, PermitryError } from '@/lib/rules/errors';
import { tryParseJson } from '@/lib/rules/json';
import { FORMAT, header, type Header, marker } from './format';

const BATCH_CHARACTERS = 512 * 1024;

export type Piece = { header: Header } | { table: string; columns: string[]; rows: string[] };

const incomplete = (reason: string) =>
  new PermitryError(
    'unreadable',
    `The backup is cut short or damaged (${reason}). Copy it again, or use another.`,
  );
const notBackup = () =>
  new PermitryError(
    'unreadable',
    'That file is not a Permitry backup. If it is one that was unpacked, compress it again with gzip.',
  );

/** Pulled by its reader, so that a slow database holds the file back. */
async function* linesOf(file: Readable): AsyncIterable<string> {
  const text: AsyncIterable<string> = pipeline(file, createGunzip(), () => undefined).setEncoding('utf8');
  let unfinished = '';
  for await (const chunk of text) {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    yield* lines;
  }
  if (unfinished) yield unfinished;
}

function readHeader(line: string): Header {
  const parsed = header.safeParse(line.startsWith('{') && JSON.parse(line));
  if (!parsed.success) throw notBackup();
  if (parsed.data.version > FORMAT.version) throw fromNewerRelease(parsed.data);
  return parsed.data;
}

export const fromNewerRelease = ({ release }: Header) =>
  new PermitryError(
    'conflict',
    `The backup is from a newer release of Permitry (${release}). Restore it with that release or a later one.`,
  );

const row = z.array(z.string().nullable());

export function parseRow(line: string): (string | null)[] {
  const parsed = row.safeParse(tryParseJson(line));
  if (!parsed.success) throw incomplete('a row cannot be read');
  return parsed.data;
}

/** The header, then batches of rows. It ends without throwing only if the file is whole. */
export async function* readBackup(file: Readable): AsyncIterable<Piece> {
  let begun = false;
  let ended = false;
  let batch = { table: '', columns: [] as string[], rows: [] as string[] };
  let characters = 0;
  let count = 0;
  try {
    for await (const line of linesOf(file)) {
      if (ended) throw incomplete('there is more after its end');
      if (!begun) {
        yield { header: readHeader(line) };
        begun = true;
        continue;
      }
      const isRow = line.startsWith('[');
      if (isRow) {
        batch.rows.push(line);
        characters += line.length;
        count++;
      }
      if (batch.rows.length > 0 && (!isRow || characters > BATCH_CHARACTERS)) {
        yield batch;
        batch = { ...batch, rows: [] };
        characters = 0;
      }
      if (isRow) continue;
      const next = marker.parse(JSON.parse(line));
      if ('table' in next) batch = { ...next, rows: [] };
      else if (next.rows === count) ended = true;
      else throw incomplete(`it has ${count} of ${next.rows} rows`);
    }
  } catch (error) {
    if (isPermitryError(error)) throw error;
    const code = codeOf(error);
    if (code.startsWith('E'))
      throw new PermitryError('unreadable', `Could not read the backup: ${messageOf(error)}.`);
    if (!begun && code !== 'Z_BUF_ERROR') throw notBackup();
    throw incomplete(code ? messageOf(error) : 'a line cannot be read');
  }
  if (!ended) throw incomplete('its last line is missing');
}
