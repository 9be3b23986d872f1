import { recordId } from './record-id';
import type { AuditEntry } from './records';

const WINDOW_MS = 10_000;

/** The first bad key of a flood is recorded at once, and the rest as one count per window. */
export class BadKeys {
  #unrecorded = 0;
  #window: NodeJS.Timeout | undefined;

  constructor(private readonly add: (entry: AuditEntry) => void) {}

  count(): void {
    this.#unrecorded++;
    if (!this.#window) this.#record();
  }

  close(): void {
    this.#record();
    clearTimeout(this.#window);
  }

  #record(): void {
    const count = this.#unrecorded;
    clearTimeout(this.#window);
    this.#window = count === 0 ? undefined : setTimeout(() => this.#record(), WINDOW_MS).unref();
    if (count === 0) return;
    this.#unrecorded = 0;
    const at = Date.now();
    this.add({
      id: recordId(at),
      kind: 'bad_keys',
      at,
      action: 'key.rejected',
      actor: 'Unknown key',
      outcome: 'refused',
      detail: JSON.stringify({ count }),
    });
  }
}
