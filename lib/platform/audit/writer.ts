import { answerWithin } from '@/lib/platform/database/away';
import type { Database } from '@/lib/platform/database/types';
import type { Events } from '@/lib/platform/events';
import type { Log } from '@/lib/platform/log';
import { sharedRun } from '@/lib/platform/shared-run';
import { PermitryError } from '@/lib/rules/errors';
import { abandonQuery, appendQuery } from './append';
import { BadKeys } from './bad-keys';
import { type AuditKey, type ChainHead, type Extension, extendChain } from './chain';
import { openChain } from './changes';
import type { Journal } from './journal';
import type { AuditEntry } from './records';

const GATHER_MS = 200;
/** Records that the database has not taken this long after they were gathered go to the journal. */
const LATE_MS = 150;
/** A database that stays a step behind never lets the journal be cleared, so it is rewritten past this many stored records. */
const MOST_STALE_RECORDS = 1000;
const BATCH_RECORDS = 2000;
const BATCH_CHARACTERS = 2 ** 21;
/** Past either of these, calls wait for the audit instead of running ahead of it. */
const BEHIND_MS = 800;
const BEHIND_RECORDS = 20_000;
const STALLED_MS = 10_000;

const unavailable = () =>
  new PermitryError(
    'unavailable',
    'The call was not made, because its audit record cannot be stored. Try again shortly; an admin should check the database and its disk.',
  );

/** Writes this process's chain of call records, by group commit. */
export class AuditWriter {
  #head: ChainHead | undefined;
  #queue: AuditEntry[] = [];
  /** A batch that failed, and may or may not have been committed. */
  #inDoubt: Extension | undefined;
  /** How many records were added, and how many of the first of them the database and the journal have. */
  readonly #count = { added: 0, stored: 0, journalled: 0 };
  /** How many records were stored when the journal was begun. */
  #journalBegan = 0;
  /** When the oldest record that a crash would lose was added. Zero when there is none. */
  #unsafeSince = 0;
  #failing = false;
  #closed = false;
  #timer: NodeJS.Timeout | undefined;
  readonly #badKeys = new BadKeys((entry) => this.add(entry));

  constructor(
    private readonly database: Database,
    private readonly key: AuditKey,
    private readonly log: Log,
    private readonly events: Events,
    private readonly journal?: Journal,
  ) {}

  /** Stores the records that the last process had only in its journal. */
  async recover(): Promise<void> {
    const entries = (await this.journal?.read()) ?? [];
    if (entries.length === 0) return this.journal?.clear();
    const { rows } = await this.database.pool.query<{ name: string }>(
      'SELECT id || kind AS name FROM "AuditRecord" WHERE id = ANY($1::uuid[])',
      [entries.map(({ id }) => id)],
    );
    const stored = new Set(rows.map(({ name }) => name));
    const missing = entries.filter(({ id, kind }) => !stored.has(id + kind));
    if (missing.length === 0) return this.journal?.clear();
    for (const entry of missing) this.add(entry);
    this.#count.journalled = this.#count.added;
    // Calls stay stopped until it succeeds.
    await this.flush().catch(() => undefined);
  }

  get backlog(): { records: number; failing: boolean } {
    return { records: this.#queue.length, failing: this.#failing };
  }

  /** Resolves once everything added so far is committed. */
  readonly flush = sharedRun(() => this.#storeOrGiveUp());

  /** On disk within a second: in the database, or in the journal while that is busy. */
  add(entry: AuditEntry): void {
    this.#queue.push(entry);
    this.#count.added++;
    this.#unsafeSince ||= Date.now();
    this.#flushSoon();
  }

  /** Throws while records cannot be stored, and gives a promise to wait on while storing is behind. */
  keepUp(now: number): Promise<void> | undefined {
    if (this.#failing || this.#closed) throw unavailable();
    const isLate = this.#unsafeSince !== 0 && now - this.#unsafeSince > BEHIND_MS;
    return isLate || this.#queue.length > BEHIND_RECORDS ? this.flush() : undefined;
  }

  countBadKey(): void {
    this.#badKeys.count();
  }

  async close(): Promise<void> {
    this.#badKeys.close();
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#secure();
    await this.journal?.close();
    const { added, stored, journalled } = this.#count;
    const records = added - Math.max(stored, journalled);
    if (records > 0) this.log.error({ records }, 'Audit records were lost');
  }

  #flushSoon(): void {
    if (this.#timer || this.#closed) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      void this.#secure();
    }, GATHER_MS);
  }

  /** Gets what was added onto disk: into the database, and into the journal if that is late or fails. */
  async #secure(): Promise<void> {
    const late = setTimeout(() => void this.#setAside(), LATE_MS);
    await this.flush().catch(this.#setAside);
    clearTimeout(late);
  }

  readonly #setAside = sharedRun(async () => {
    const { added, stored, journalled } = this.#count;
    const unsafe = added - Math.max(stored, journalled);
    if (!this.journal || unsafe === 0) return;
    const began = Date.now();
    const underWay = this.#inDoubt?.links.map(({ entry }) => entry) ?? [];
    const unstored = [...underWay, ...this.#queue];
    const isStale =
      journalled > 0 && stored - this.#journalBegan > Math.max(MOST_STALE_RECORDS, unstored.length);
    if (isStale || journalled === 0) this.#journalBegan = stored;
    // Counted beforehand, so that the journal is not cleared of them while they are being written.
    this.#count.journalled = added;
    try {
      await (isStale ? this.journal.replace(unstored) : this.journal.append(unstored.slice(-unsafe)));
      this.#madeSafe(added, began);
    } catch (error) {
      this.#count.journalled = Math.min(this.#count.journalled, journalled);
      if (!this.#failing) this.log.warn({ err: error }, 'The audit journal cannot be written');
    }
  });

  /** The first `count` records are on disk, and any others were added after `began`. */
  #madeSafe(count: number, began: number): void {
    this.#unsafeSince &&= count === this.#count.added ? 0 : Math.max(this.#unsafeSince, began);
  }

  readonly #store = sharedRun(() => this.#storeQueue());

  async #storeOrGiveUp(): Promise<void> {
    let stalled: NodeJS.Timeout | undefined;
    try {
      await new Promise<void>((resolve, reject) => {
        stalled = setTimeout(() => reject(new Error('The database did not answer.')), STALLED_MS);
        this.#store().then(resolve, reject);
      });
      if (this.#failing) this.log.info('The audit is being stored again');
      this.#failing = false;
    } catch (error) {
      if (!this.#failing) this.log.error({ err: error }, 'The audit cannot be stored, so calls are stopped');
      this.#failing = true;
      this.#flushSoon();
      throw unavailable();
    } finally {
      clearTimeout(stalled);
    }
  }

  async #storeQueue(): Promise<void> {
    const began = Date.now();
    const { added } = this.#count;
    if (this.#inDoubt) await this.#settle(this.#inDoubt);
    while (this.#count.stored < added) {
      this.#head ??= await this.#openChain();
      const entries = this.#nextBatch();
      const storing = this.#append(extendChain(this.key, this.#head, entries));
      // Apart from this work, so that a listener's fault cannot pass for the database's.
      setImmediate(() => this.events.emit('callsRecorded', entries));
      await storing;
    }
    this.#madeSafe(this.#count.stored, began);
  }

  #nextBatch(): AuditEntry[] {
    let characters = 0;
    const last = this.#queue.findIndex(
      (entry, index) =>
        (characters += entry.arguments?.length ?? 0) > BATCH_CHARACTERS || index + 1 === BATCH_RECORDS,
    );
    return this.#queue.splice(0, last + 1 || this.#queue.length);
  }

  async #openChain(): Promise<ChainHead> {
    const chainId = await this.database.prisma.$transaction((db) => openChain(db, this.key), {
      maxWait: STALLED_MS,
      timeout: STALLED_MS,
    });
    return { chainId, sequence: 0, hash: '' };
  }

  async #append(batch: Extension): Promise<void> {
    this.#inDoubt = batch;
    await this.database.pool.query(appendQuery(batch, answerWithin(this.database, STALLED_MS)));
    this.#stored(batch);
  }

  async #settle(batch: Extension): Promise<void> {
    const limit = answerWithin(this.database, STALLED_MS);
    if (!this.database.embedded) await this.database.pool.query({ ...abandonQuery(batch), ...limit });
    const { rows } = await this.database.pool.query<{ headHash: string }>({
      text: 'SELECT "headHash" FROM "AuditChain" WHERE id = $1',
      values: [batch.head.chainId],
      ...limit,
    });
    if (rows[0]?.headHash === batch.head.hash) this.#stored(batch);
    else await this.#append(batch);
  }

  #stored(batch: Extension): void {
    this.#head = batch.head;
    this.#inDoubt = undefined;
    this.#count.stored += batch.links.length;
    if (this.#count.journalled === 0 || this.#count.journalled > this.#count.stored) return;
    this.#count.journalled = 0;
    // One that stays does no harm: the next start skips the records that are stored.
    this.journal
      ?.clear()
      .catch((err: unknown) => this.log.warn({ err }, 'The audit journal cannot be cleared'));
  }
}
