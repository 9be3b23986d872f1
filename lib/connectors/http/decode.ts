import { isUtf8 } from 'node:buffer';
import { promisify } from 'node:util';
import { brotliDecompress, type CompressCallback, inflate, inflateRaw, unzip } from 'node:zlib';
import { replyTooLarge } from '@/lib/platform/egress/read-body';
import { PermitryError } from '@/lib/rules/errors';
import type { Reply } from './exchange';

const MOST_CODINGS = 3;
const CODING = /\b(?:gzip|deflate|br|zstd|compress)\b/g;
const UTF8 = new TextDecoder();

type Unpack = (packed: Buffer, options: { maxOutputLength: number }, done: CompressCallback) => void;

function unpackerFor(coding: string, packed: Buffer): Unpack | undefined {
  if (coding === 'gzip') return unzip;
  if (coding === 'br') return brotliDecompress;
  // Some servers leave out the zlib wrapper, whose first byte ends in 8 (RFC 9110, section 8.4.1.2).
  if (coding === 'deflate') return (packed.readUInt8() & 0x0f) === 8 ? inflate : inflateRaw;
  return undefined;
}

/** Permitry asks for no compression, but some servers compress whatever is asked. Others name a charset here. */
export async function decompress(reply: Reply, maxOutputLength: number): Promise<Buffer> {
  const codings = reply.header('content-encoding')?.toLowerCase().match(CODING) ?? [];
  const unreadable = () =>
    new PermitryError(
      'upstream_error',
      `The reply says that it is ${codings.slice(0, MOST_CODINGS).join(', ')}, but can't be unpacked.`,
    );
  let { body } = reply;
  for (const coding of codings.toReversed()) {
    if (body.length === 0) break;
    const unpack = unpackerFor(coding, body);
    if (!unpack || codings.length > MOST_CODINGS) throw unreadable();
    body = await promisify(unpack)(body, { maxOutputLength }).catch((error: unknown) => {
      throw error instanceof RangeError ? replyTooLarge(maxOutputLength) : unreadable();
    });
  }
  return body;
}

/** By the byte-order mark, else the header, else what an XML or HTML document declares, else as UTF-8. */
export async function decodeText(body: Buffer, contentType: string): Promise<string> {
  const charset = /charset="?(?!utf-?8)([\w-]+)/i.exec(contentType)?.[1];
  if (!charset && isUtf8(body)) return UTF8.decode(body);
  const { decodeBuffer } = await import('encoding-sniffer');
  return decodeBuffer(body, { transportLayerEncodingLabel: charset, defaultEncoding: 'utf-8' });
}
