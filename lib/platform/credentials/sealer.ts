import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import { PermitryError } from '@/lib/rules/errors';

const FORMAT = 'v1';
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Names a key without giving it away. */
const keyVersion = (key: Buffer) => hash('sha256', Buffer.concat([Buffer.from('permitry'), key])).slice(0, 8);

/** Seals with the newest key and opens with any. A sealed value reads `v1.<key version>.<bytes>`. */
export class Sealer {
  readonly #keys: Map<string, Buffer>;
  #newest: Buffer;

  constructor(keys: readonly [newest: Buffer, ...older: Buffer[]]) {
    this.#keys = new Map(keys.map((key) => [keyVersion(key), key]));
    this.#newest = keys[0];
  }

  get newestVersion(): string {
    return keyVersion(this.#newest);
  }

  get versions(): string[] {
    return [...new Set([this.newestVersion, ...this.#keys.keys()])];
  }

  /** How every value that the newest key sealed begins. */
  get newestPrefix(): string {
    return `${FORMAT}.${this.newestVersion}.`;
  }

  /** Seals with this key from now on. */
  add(key: Buffer): void {
    this.#keys.set(keyVersion(key), key);
    this.#newest = key;
  }

  /** `row` names where the value is kept, such as `credential:<id>`. Moved elsewhere, it will not open. */
  seal(text: string, row: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#newest, nonce).setAAD(Buffer.from(row));
    const bytes = Buffer.concat([nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()]);
    return this.newestPrefix + bytes.toString('base64url');
  }

  open(sealed: string, row: string): string {
    const [format, version = '', encoded = ''] = sealed.split('.');
    const key = this.#keys.get(version);
    if (format !== FORMAT || !key) {
      throw new PermitryError(
        'unavailable',
        `The data was sealed with another key (version ${version}). Restore that key file, or set PERMITRY_SECRET_KEY to it.`,
      );
    }
    const bytes = Buffer.from(encoded, 'base64url');
    try {
      const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      })
        .setAAD(Buffer.from(row))
        .setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([
        decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)),
        decipher.final(),
      ]).toString();
    } catch {
      throw new PermitryError(
        'unavailable',
        'A sealed value was altered or moved. Set the connection up again.',
      );
    }
  }
}
