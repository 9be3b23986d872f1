import { type FileHandle, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { oneAtATime } from '@/lib/platform/one-at-a-time';
import { codeOf } from '@/lib/rules/errors';
import { type AuditKey, recordHash } from './chain';
import type { AuditEntry } from './records';

export const journalPath = (dataDir: string) => join(dataDir, 'audit.journal');

/**
 * Holds records on disk while other work has the embedded database's one session. Each line is signed, so neither
 * one that a crash cut short nor one that somebody added gets into the audit.
 */
export class Journal {
  readonly #path: string;
  readonly #nextPath: string;
  readonly #inTurn = oneAtATime();
  #file: FileHandle | undefined;

  constructor(
    dataDir: string,
    private readonly key: AuditKey,
  ) {
    this.#path = journalPath(dataDir);
    this.#nextPath = `${this.#path}.new`;
  }

  /** Resolves once they would survive a power cut. */
  append(entries: readonly AuditEntry[]): Promise<void> {
    const text = this.#lines(entries);
    return this.#inTurn(async () => {
      this.#file ??= await this.#open();
      await this.#file.appendFile(text);
      await this.#file.datasync();
    });
  }

  /** The same, in place of all that it held. A crash leaves either the old records or these. */
  replace(entries: readonly AuditEntry[]): Promise<void> {
    const text = this.#lines(entries);
    return this.#inTurn(async () => {
      await this.#close();
      await writeFile(this.#nextPath, text, { mode: 0o600, flush: true });
      await rename(this.#nextPath, this.#path);
      this.#file = await this.#open();
    });
  }

  /** What the last process left. The database may have some of it already. */
  async read(): Promise<AuditEntry[]> {
    const text = await readFile(this.#path, 'utf8').catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT') return '';
      throw error;
    });
    return [...new Set(text.split('\n'))].flatMap((line) => {
      const json = line.slice(line.indexOf(' ') + 1);
      return line === this.#signed(json) ? [JSON.parse(json) as AuditEntry] : [];
    });
  }

  /** Forgets everything that was appended before. */
  clear(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#close();
      for (const path of [this.#path, this.#nextPath]) await rm(path, { force: true });
    });
  }

  close(): Promise<void> {
    return this.#inTurn(() => this.#close());
  }

  /** Each begins with the line end, so that it never runs on from a write that failed halfway. */
  #lines(entries: readonly AuditEntry[]): string {
    return entries.map((entry) => `\n${this.#signed(JSON.stringify(entry))}`).join('');
  }

  #signed(json: string): string {
    return `${recordHash(this.key, 'journal:', json)} ${json}`;
  }

  async #open(): Promise<FileHandle> {
    const file = await open(this.#path, 'a', 0o600);
    // A new file's name is durable once its folder is flushed, which not every system allows or needs.
    await open(dirname(this.#path))
      .then((folder) => folder.sync().finally(() => folder.close()))
      .catch(() => undefined);
    return file;
  }

  async #close(): Promise<void> {
    const file = this.#file;
    this.#file = undefined;
    await file?.close();
  }
}
