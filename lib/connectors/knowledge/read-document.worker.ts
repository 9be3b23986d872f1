import { parse } from 'node:path';
import { Worker } from 'node:worker_threads';
import { isPermitryError, messageOf, PermitryError } from '@/lib/rules/errors';
import { splitIntoPassages } from '@/lib/rules/passages';
import { searchTerms } from '@/lib/rules/search-terms';
import { extractText } from './extract-text';
import { ReceivedFile } from './received-file';
import type { Passage, ReadOrder, ReadReply, ReadRequest } from './reader-messages';

const PIECE = 20;
const LONGEST_TITLE = 200;

// A heap limit misses buffers, which is where an archive unpacks. A second thread watches all the memory.
new Worker(
  `const { workerData } = require('node:worker_threads');
   setInterval(() => process.memoryUsage.rss() > workerData && process.kill(process.pid, 'SIGKILL'), 25);`,
  { eval: true, workerData: Number(process.argv[2]) },
).unref();

let received = new ReceivedFile(0);
let onStored = () => {};
const reply = (message: ReadReply) => new Promise((sent) => process.send?.(message, sent));

function takeBytes(): Buffer {
  const file = received;
  received = new ReceivedFile(0);
  return file.finish();
}

async function read({ maxPassages, ...file }: ReadOrder): Promise<void> {
  const pages = await extractText(file.name, takeBytes(), file.encoding);
  const parts = pages.flatMap((page) =>
    Array.from(splitIntoPassages(page.text), (text) => ({ page: page.number, text })),
  );
  if (parts.length > maxPassages) {
    throw new PermitryError(
      'too_large',
      `This file makes ${parts.length} passages, and a knowledge base holds ${maxPassages}. Split it, or raise PERMITRY_MAX_PASSAGES.`,
    );
  }
  // Every passage is also found by what its document is called.
  const firstLine = parts[0]?.text.split('\n', 1)[0] ?? '';
  const name = parse(file.name).name;
  const nameAndTitle = firstLine.length > LONGEST_TITLE ? name : `${name}\n${firstLine}`;
  let stored = Promise.resolve();
  for (let start = 0; start < parts.length; start += PIECE) {
    const passages = parts.slice(start, start + PIECE).map((part, index): Passage => {
      const position = start + index;
      const terms = searchTerms(`${position === 0 ? name : nameAndTitle}\n${part.text}`);
      return { ...part, position, terms: terms.join(' ') };
    });
    await stored;
    stored = new Promise((resolve) => (onStored = resolve));
    await reply({ kind: 'piece', json: JSON.stringify(passages) });
  }
  await stored;
  const pagesWithoutText = pages.filter((page) => !page.text).length;
  const facts = { pageCount: pages.at(-1)?.number ?? null, pagesWithoutText };
  await reply({ kind: 'done', document: { pages: facts, passageCount: parts.length } });
}

function fail(cause: unknown) {
  const error = isPermitryError(cause)
    ? cause
    : new PermitryError('unreadable', `This file could not be read: ${messageOf(cause)}`);
  return reply({ kind: 'failed', error: error.body });
}

process.on('message', (request: ReadRequest) => {
  if (request.kind === 'begin') received = new ReceivedFile(request.mostBytes);
  else if (request.kind === 'slice') received.add(request.slice);
  else if (request.kind === 'stored') onStored();
  else read(request).catch(fail);
});
process.on('disconnect', () => process.exit());
