import { PermitryError } from '@/lib/rules/errors';

/** Gathers a file from its slices, which are bytes or base64, without ever holding it twice. */
export class ReceivedFile {
  readonly #bytes: Buffer;
  #length = 0;
  /** The base64 that waits for the next slice. It includes the last four characters, which alone may be padding. */
  #rest = '';
  #isBase64 = true;

  constructor(mostBytes: number) {
    this.#bytes = Buffer.allocUnsafe(mostBytes);
  }

  add(slice: Uint8Array | string): void {
    if (typeof slice !== 'string') {
      this.#bytes.set(slice, this.#length);
      this.#length += slice.length;
      return;
    }
    const text = (this.#rest + slice).replace(/\r?\n/g, '');
    const whole = text.slice(0, Math.max(0, text.length - (text.length % 4) - 4));
    if (whole.endsWith('=')) this.#isBase64 = false;
    this.#decode(whole);
    this.#rest = text.slice(whole.length);
  }

  finish(): Buffer {
    this.#decode(this.#rest);
    if (this.#isBase64) return this.#bytes.subarray(0, this.#length);
    throw new PermitryError('invalid_input', '`content` is not base64. Encode the file, or send `text`.');
  }

  /** Node skips what is not base64, so the bytes must give the same text back. */
  #decode(text: string): void {
    const start = this.#length;
    this.#length += this.#bytes.write(text, start, 'base64');
    if (this.#bytes.toString('base64', start, this.#length) !== text) this.#isBase64 = false;
  }
}
