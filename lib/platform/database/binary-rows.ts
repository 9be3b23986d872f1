const SIGNATURE = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);
const NULL = -1;
const END = -1;
const WORD = 2 ** 32;

/** Writes the data of `COPY … (FORMAT binary)`, which the database stores without parsing. */
export class BinaryRows {
  #bytes = Buffer.allocUnsafe(8192);
  #length = SIGNATURE.copy(this.#bytes);

  get length(): number {
    return this.#length;
  }

  row(columns: number): this {
    this.#length = this.#room(2).writeInt16BE(columns, this.#length);
    return this;
  }

  text(value: string | undefined): this {
    if (value === undefined) return this.#word(NULL);
    const size = this.#room(4 + value.length * 3).write(value, this.#length + 4);
    this.#word(size).#length += size;
    return this;
  }

  uuid(value: string | undefined): this {
    if (value === undefined) return this.#word(NULL);
    const size = this.#room(20).write(value.replaceAll('-', ''), this.#length + 4, 16, 'hex');
    this.#word(size).#length += size;
    return this;
  }

  integer(value: number | undefined): this {
    return value === undefined ? this.#word(NULL) : this.#word(4).#word(value);
  }

  bigint(value: number): this {
    return this.#word(8)
      .#word(Math.floor(value / WORD))
      .#word(value | 0);
  }

  time(ms: number): this {
    return this.bigint((ms - POSTGRES_EPOCH_MS) * 1000);
  }

  /** Writes again the columns that were written between these two lengths. */
  repeat(start: number, end: number): this {
    this.#room(end - start).copyWithin(this.#length, start, end);
    this.#length += end - start;
    return this;
  }

  finish(): Buffer {
    return this.row(END).#bytes.subarray(0, this.#length);
  }

  #word(value: number): this {
    this.#length = this.#room(4).writeInt32BE(value, this.#length);
    return this;
  }

  #room(more: number): Buffer {
    const needed = this.#length + more;
    if (needed > this.#bytes.length) {
      const larger = Buffer.allocUnsafe(needed * 2);
      this.#bytes.copy(larger, 0, 0, this.#length);
      this.#bytes = larger;
    }
    return this.#bytes;
  }
}
