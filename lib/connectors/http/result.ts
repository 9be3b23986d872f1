import { isUtf8 } from 'node:buffer';
import { STATUS_CODES } from 'node:http';
import { promisify } from 'node:util';
import { brotliDecompress, unzip } from 'node:zlib';
import { INLINE_LENGTH, jobAside } from '@/lib/platform/aside/jobs';
import type { Limits } from '@/lib/platform/config';
import { replyTooLarge } from '@/lib/platform/egress/read-body';
import { PermitryError } from '@/lib/rules/errors';
import { bodyKind } from '@/lib/rules/http/spec';
import type { CallResult } from '../connector';
import { errorResult, resultWithheld, textResult } from '../results';
import { retryAfterMs } from '../retry';
import type { Reply } from './exchange';
import { resultOfText, type TextReply } from './text-reply';

const QUOTED_ERROR_LENGTH = 8000;

const readAside = jobAside<TextReply, CallResult>('text-reply');

export const statusLine = (status: number) => `${status} ${STATUS_CODES[status] ?? ''}`.trim();

export async function resultOf(
  reply: Reply,
  keep: string[] | undefined,
  limits: Limits,
  origin: string,
): Promise<CallResult> {
  const body = await decompress(reply, limits.resultBytes);
  const contentType = reply.header('content-type') ?? '';
  const answered = `The API answered ${statusLine(reply.status)}.`;
  if (reply.status >= 400) {
    const waitMs = retryAfterMs(reply.retryAfter);
    const advice = waitMs === undefined ? '' : ` Try again in ${Math.ceil(waitMs / 1000)} seconds.`;
    return errorResult(`${answered}${advice}\n${excerpt(decode(body, contentType))}`.trim());
  }
  if (body.length === 0 || reply.status >= 300) {
    const location = reply.header('location');
    return textResult(location ? `${answered} Location: ${location}` : answered);
  }
  const mimeType = contentType.split(';')[0]?.trim().toLowerCase() || 'application/octet-stream';
  const isMedia = /^(image|audio|video)\/(?!svg)|^application\/pdf$/.test(mimeType);
  if (isMedia || (bodyKind(mimeType) === 'bytes' && (!isUtf8(body) || body.includes(0))))
    return fileResult(body, mimeType);

  const text = decode(body, contentType);
  const textReply = { text, keep, jsonDepth: limits.jsonDepth, answered };
  if (text.length <= INLINE_LENGTH) return resultOfText(textReply);
  const result = await readAside(textReply, { owner: origin, length: text.length });
  if (!result) throw resultWithheld();
  return result;
}

/** Ends between words: half of a quoted credential would get past the scrubber. */
function excerpt(text: string): string {
  if (text.length <= QUOTED_ERROR_LENGTH) return text;
  const end = Math.max(
    ...['\n', ' ', '"', '<'].map((mark) => text.lastIndexOf(mark, QUOTED_ERROR_LENGTH)),
    0,
  );
  return `${text.slice(0, end)}… (cut short)`;
}

const UTF8 = new TextDecoder();

function decode(body: Buffer, contentType: string): string {
  const charset = /charset="?(?!utf-?8)([\w-]+)/i.exec(contentType)?.[1];
  try {
    return (charset ? new TextDecoder(charset) : UTF8).decode(body);
  } catch {
    return UTF8.decode(body);
  }
}

function fileResult(body: Buffer, mimeType: string): CallResult {
  const data = body.toString('base64');
  const [type] = mimeType.split('/');
  const block =
    type === 'image' || type === 'audio'
      ? { type, data, mimeType }
      : { type: 'resource', resource: { uri: 'permitry://reply', mimeType, blob: data } };
  return { json: JSON.stringify({ content: [block] }), isError: false };
}

/** Permitry asks for no compression, but some servers compress whatever is asked. */
function decompress(reply: Reply, maxOutputLength: number): Buffer | Promise<Buffer> {
  const encoding = reply.header('content-encoding')?.toLowerCase() ?? '';
  if (reply.body.length === 0 || !/^(gzip|deflate|br)$/.test(encoding)) return reply.body;
  return (encoding === 'br' ? promisify(brotliDecompress) : promisify(unzip))(reply.body, {
    maxOutputLength,
  }).catch((error: unknown) => {
    if (error instanceof RangeError) throw replyTooLarge(maxOutputLength);
    throw new PermitryError(
      'upstream_error',
      `The reply says that it is ${encoding}, but can't be unpacked.`,
    );
  });
}
