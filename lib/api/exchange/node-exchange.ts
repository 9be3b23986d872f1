import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { INLINE_LENGTH } from '@/lib/platform/aside/jobs';
import type { Turn } from '@/lib/platform/turns';
import { PermitryError } from '@/lib/rules/errors';
import type { KeyShare } from '../agent/key-share';
import { errorJson } from '../http';
import {
  DROPPED,
  EVENT_STREAM_HEADERS,
  type Exchange,
  type HeaderMap,
  LARGE_BYTES,
  requestTooLarge,
  type Stream,
  UNREAD_MS,
} from './exchange';

/** Node keeps a text beside its bytes until they are read, and the collector then lets several times as much build up. */
const toWrite = (text: string) => (text.length > INLINE_LENGTH ? Buffer.from(text) : text);

export class NodeExchange implements Exchange {
  readonly method: string;
  share: KeyShare | undefined;
  #turn: Turn | undefined;

  constructor(
    private readonly incoming: IncomingMessage,
    private readonly outgoing: ServerResponse,
    readonly query: string,
  ) {
    this.method = incoming.method ?? 'GET';
  }

  header(name: string): string | undefined {
    const value = this.incoming.headers[name];
    return typeof value === 'string' ? value : undefined;
  }

  headers(): Headers {
    return new Headers(
      Object.entries(this.incoming.headers).map(([name, value]): [string, string] => [name, String(value)]),
    );
  }

  readBytes(limit: number): Promise<Uint8Array> {
    const { incoming } = this;
    return new Promise((resolve, reject) => {
      if (Number(incoming.headers['content-length']) > limit) return reject(requestTooLarge(limit));
      const cutShort = () => reject(new PermitryError('cancelled', 'The request was cut short.'));
      if (incoming.destroyed) return cutShort();
      const chunks: Buffer[] = [];
      let size = 0;
      incoming.on('data', (chunk: Buffer) => {
        if ((size += chunk.length) <= limit) chunks.push(chunk);
        else if (size - chunk.length <= limit) reject(requestTooLarge(limit));
        if (size > LARGE_BYTES && size <= limit && !this.#turn) this.#readInTurn(limit);
      });
      incoming.on('end', () => resolve(chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks)));
      incoming.on('error', cutShort);
    });
  }

  /** The rest of a large body stays with its sender until the key has room for it. */
  #readInTurn(limit: number): void {
    this.#turn = this.share?.turnToRead(Number(this.incoming.headers['content-length'] ?? limit));
    if (!this.#turn?.begins) return;
    this.incoming.pause();
    void this.#turn.begins.then(() => this.incoming.resume());
  }

  release(): void {
    this.#turn?.leave();
  }

  send(status: number, json: string | readonly (string | Buffer)[], headers?: HeaderMap): void {
    const { outgoing } = this;
    const length =
      typeof json === 'string'
        ? Buffer.byteLength(json)
        : json.reduce((sum, part) => sum + Buffer.byteLength(part), 0);
    if (length > LARGE_BYTES && !this.#hold(length)) return this.send(DROPPED.status, errorJson(DROPPED));
    const fields = ['content-type', 'application/json', 'content-length', String(length)];
    if (this.method === 'GET') fields.push('cache-control', 'no-store');
    if (headers) fields.push(...Object.entries(headers).flat());
    outgoing.writeHead(status, fields);
    if (typeof json === 'string') outgoing.end(toWrite(json));
    else {
      outgoing.cork();
      for (const part of json) outgoing.write(part);
      outgoing.end();
    }
    if (length > LARGE_BYTES) this.#cutOffUnlessRead();
  }

  sendResponse(response: Response): void {
    this.outgoing.writeHead(response.status, [...response.headers].flat());
    if (!response.body) return void this.outgoing.end();
    this.outgoing.flushHeaders();
    // A caller that leaves ends the pipeline early, which is no fault.
    pipeline(Readable.from(response.body), this.outgoing).catch(() => {});
  }

  openEventStream(): Stream {
    const { outgoing } = this;
    outgoing.writeHead(200, EVENT_STREAM_HEADERS).flushHeaders();
    return {
      offer: (text) => void (outgoing.writableEnded || outgoing.writableNeedDrain || outgoing.write(text)),
      end: (text) => {
        if (text && text.length > LARGE_BYTES && !this.#hold(text.length)) return void outgoing.destroy();
        outgoing.end(text && toWrite(text));
        this.#cutOffUnlessRead();
      },
    };
  }

  onAbandoned(listener: () => void): void {
    const { outgoing } = this;
    if (outgoing.destroyed) listener();
    // Each call of a batch listens.
    else outgoing.setMaxListeners(0).on('close', () => outgoing.writableFinished || listener());
  }

  /** Whether the key has room for this much more to wait unread. */
  #hold(bytes: number): boolean {
    if (!this.share || this.outgoing.destroyed) return true;
    const release = this.share.holdReply(bytes);
    if (release) this.outgoing.once('close', release);
    return release !== undefined;
  }

  #cutOffUnlessRead(): void {
    if (!this.outgoing.writableFinished) this.outgoing.setTimeout(UNREAD_MS, () => this.outgoing.destroy());
  }
}
