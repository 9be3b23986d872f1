import { type ChildProcess, fork } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';
import type { Limits } from '@/lib/platform/config';
import { oneAtATime } from '@/lib/platform/one-at-a-time';
import { workerPath } from '@/lib/platform/paths';
import { PermitryError } from '@/lib/rules/errors';
import type { DocumentFile, ReadDocument, ReadReply, ReadRequest } from './reader-messages';

const IDLE_MS = 10_000;
const SLICE = 2 ** 16;

export type ReaderLimits = Pick<Limits, 'documentMs' | 'documentMemoryBytes' | 'passagesPerBase'>;

/** Takes a few passages as JSON. The next come only once it has resolved, so they never pile up in memory. */
export type StorePiece = (json: string) => Promise<unknown>;

const inTurn = oneAtATime();
let idle: { reader: ChildProcess; memoryBytes: number; timer: NodeJS.Timeout } | undefined;

/**
 * Reads a file in a process of its own, one file at a time. A thread would share the gateway's memory,
 * and its fate when a parser runs out of it.
 */
export function readDocument(
  file: DocumentFile,
  limits: ReaderLimits,
  store: StorePiece,
): Promise<ReadDocument> {
  return inTurn(() => readNow(file, limits, store));
}

async function readNow(file: DocumentFile, limits: ReaderLimits, store: StorePiece): Promise<ReadDocument> {
  const reader = takeIdleReader(limits) ?? startReader(limits);
  try {
    const document = await ask(reader, file, limits, store);
    const timer = setTimeout(() => reader.kill(), IDLE_MS).unref();
    idle = { reader, memoryBytes: limits.documentMemoryBytes, timer };
    return document;
  } catch (error) {
    reader.kill('SIGKILL');
    throw error;
  }
}

function takeIdleReader({ documentMemoryBytes }: ReaderLimits): ChildProcess | undefined {
  if (!idle) return undefined;
  const { reader, memoryBytes, timer } = idle;
  idle = undefined;
  clearTimeout(timer);
  if (memoryBytes !== documentMemoryBytes) reader.kill();
  return reader.connected && !reader.killed ? reader : undefined;
}

function startReader({ documentMemoryBytes }: ReaderLimits): ChildProcess {
  const reader = fork(workerPath('read-document'), [String(documentMemoryBytes)], {
    // It parses files from anywhere, so it inherits no key and no database address.
    env: {} as NodeJS.ProcessEnv,
    execArgv: [`--max-old-space-size=${Math.ceil((documentMemoryBytes / 2 ** 20) * 0.75)}`],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  // Between files there is nobody to tell; the next file starts a new reader.
  reader.on('error', () => reader.kill('SIGKILL'));
  if (reader.pid) setPriority(reader.pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  reader.unref();
  reader.channel?.unref();
  return reader;
}

function ask(
  reader: ChildProcess,
  file: DocumentFile,
  limits: ReaderLimits,
  store: StorePiece,
): Promise<ReadDocument> {
  let timer: NodeJS.Timeout;
  let isOver = false;
  return new Promise<ReadDocument>((resolve, reject) => {
    const giveUp = (reason: string) =>
      reject(new PermitryError('unreadable', `${reason} Split it, or save it again in a simpler form.`));
    const tooSlow = () => giveUp(`Reading this file took more than ${limits.documentMs / 1000} seconds.`);
    let endsAt = performance.now() + limits.documentMs;
    timer = setTimeout(tooSlow, limits.documentMs);
    /** The clock stands meanwhile, since a busy database is not the file's fault. */
    async function storePiece(json: string): Promise<void> {
      clearTimeout(timer);
      const leftMs = Math.max(0, endsAt - performance.now());
      await store(json);
      if (isOver) return;
      endsAt = performance.now() + leftMs;
      timer = setTimeout(tooSlow, leftMs);
      await post(reader, { kind: 'stored' });
    }
    reader.on('exit', (code) => {
      if (code === 1) reject(new Error('The document reader stopped on an error of its own.'));
      else
        giveUp(
          `Reading this file needs more than ${Math.round(limits.documentMemoryBytes / 2 ** 20)} MB of memory.`,
        );
    });
    reader.on('message', (reply: ReadReply) => {
      if (reply.kind === 'piece') storePiece(reply.json).catch(reject);
      else if (reply.kind === 'done') resolve(reply.document);
      else {
        const { code, message, ...facts } = reply.error;
        reject(new PermitryError(code, message, facts));
      }
    });
    void send(reader, file, limits.passagesPerBase).catch(reject);
  }).finally(() => {
    isOver = true;
    clearTimeout(timer);
    reader.removeAllListeners('exit').removeAllListeners('message');
  });
}

// A failed send means that the reader has ended, which `ask` hears of with the cause.
const post = (reader: ChildProcess, request: ReadRequest) =>
  new Promise((sent) => reader.send(request, sent));

async function send(reader: ChildProcess, { content, ...file }: DocumentFile, maxPassages: number) {
  const size = typeof content === 'string' ? content.length : content.size;
  await post(reader, { kind: 'begin', mostBytes: size });
  for (let start = 0; start < size; start += SLICE) {
    const part = content.slice(start, start + SLICE);
    const slice = typeof part === 'string' ? part : new Uint8Array(await part.arrayBuffer());
    await post(reader, { kind: 'slice', slice });
  }
  await post(reader, { kind: 'read', ...file, maxPassages });
}
