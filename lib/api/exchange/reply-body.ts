import { UNREAD_MS } from './exchange';

const UNREAD_PIECES = 64;
const PIECE_BYTES = 256 * 1024;

/** A web stream that hands its bytes over only as they are asked for, and so knows when they have been read. */
export class ReplyBody {
  readonly readable: ReadableStream<Uint8Array>;
  #controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  #pieces: Buffer[] = [];
  #isWanted = false;
  #isOver = false;
  #onOver: (() => void) | undefined;
  #unread: NodeJS.Timeout | undefined;

  constructor() {
    this.readable = new ReadableStream(
      {
        start: (controller) => void (this.#controller = controller),
        pull: () => {
          this.#isWanted = true;
          this.#handOver();
        },
        cancel: () => this.#finish(),
      },
      { highWaterMark: 0 },
    );
  }

  /** Dropped while the caller is not reading. */
  offer(text: string): void {
    if (this.#isOver || this.#onOver || this.#pieces.length >= UNREAD_PIECES) return;
    this.#pieces.push(Buffer.from(text));
    this.#handOver();
  }

  /** `onOver` is called once the last bytes have been read, or never will be. */
  end(bytes: Buffer, onOver: () => void): void {
    if (this.#isOver || this.#onOver) return onOver();
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      this.#pieces.push(bytes.subarray(at, at + PIECE_BYTES));
    this.#onOver = onOver;
    this.#unread = setTimeout(() => this.cutOff(), UNREAD_MS).unref();
    this.#handOver();
  }

  cutOff(): void {
    if (this.#isOver) return;
    this.#controller?.error(new Error('The caller did not read its reply.'));
    this.#finish();
  }

  #handOver(): void {
    if (!this.#isWanted || this.#isOver) return;
    const piece = this.#pieces.shift();
    if (piece) {
      this.#isWanted = false;
      this.#unread?.refresh();
      this.#controller?.enqueue(piece);
    } else if (this.#onOver) {
      this.#controller?.close();
      this.#finish();
    }
  }

  #finish(): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#pieces = [];
    clearTimeout(this.#unread);
    this.#onOver?.();
  }
}
