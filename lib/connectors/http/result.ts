import { isUtf8 } from 'node:buffer';
import { STATUS_CODES } from 'node:http';
import { INLINE_LENGTH, jobAside } from '@/lib/platform/aside/jobs';
import type { Limits } from '@/lib/platform/config';
import { bodyKind, type HttpSpec } from '@/lib/rules/http/spec';
import type { Access } from '@/lib/rules/operation-definition';
import type { CallResult } from '../connector';
import { errorResult, resultWithheld, textResult } from '../results';
import { retryAfterMs } from '../retry';
import { decodeText, decompress } from './decode';
import type { Reply } from './exchange';
import { resultOfText, type TextReply } from './text-reply';

const QUOTED_ERROR_LENGTH = 8000;
const PAGING_HEADERS = ['X-Total-Count', 'X-Next-Page', 'X-WP-TotalPages'];

export const MAY_HAVE_RUN =
  'The outcome is unknown: the write may have run, and was not repeated. Check before calling it again.';

const readAside = jobAside<TextReply, CallResult>('text-reply');

export const statusLine = (status: number) => `${status} ${STATUS_CODES[status] ?? ''}`.trim();

export async function resultOf(
  reply: Reply,
  { keep, method, access }: HttpSpec & { access: Access },
  limits: Limits,
  origin: string,
): Promise<CallResult> {
  const body = await decompress(reply, limits.resultBytes);
  const contentType = reply.header('content-type') ?? '';
  const answered = `The API answered ${statusLine(reply.status)}.`;
  if (reply.status >= 400) {
    const waitMs = retryAfterMs(reply.retryAfter);
    const advice = waitMs === undefined ? '' : ` Try again in ${Math.ceil(waitMs / 1000)} seconds.`;
    // These come from a proxy that lost touch with the API, perhaps after it had passed the request on.
    const doubt = access === 'write' && [502, 504].includes(reply.status) ? ` ${MAY_HAVE_RUN}` : '';
    return errorResult(
      `${answered}${doubt || advice}\n${excerpt(await decodeText(body, contentType))}`.trim(),
    );
  }
  const note = tellingHeaders(reply, method);
  if (body.length === 0 || reply.status >= 300) {
    const location = reply.header('location');
    return textResult(location ? `${answered} Location: ${location}` : answered, note);
  }
  const mimeType = contentType.split(';')[0]?.trim().toLowerCase() || 'application/octet-stream';
  const isMedia = /^(image|audio|video)\/(?!svg)|^application\/pdf$/.test(mimeType);
  if (isMedia || (bodyKind(mimeType) === 'bytes' && (!isUtf8(body) || body.includes(0))))
    return fileResult(body, mimeType);

  const text = await decodeText(body, contentType);
  const textReply = { text, keep, jsonDepth: limits.jsonDepth, answered, note };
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

/** The headers that hold part of the answer: the next page, where a new thing is, and all that a HEAD says. */
function tellingHeaders(reply: Reply, method: string): string | undefined {
  const isPaged = /\brel="?[^";,]*\b(next|prev)/i.test(reply.header('link') ?? '');
  const names = [
    ...(isPaged ? ['Link'] : []),
    ...PAGING_HEADERS,
    ...(reply.body.length > 0 && [201, 202].includes(reply.status) ? ['Location'] : []),
    ...(reply.status === 206 ? ['Content-Range'] : []),
    ...(method === 'HEAD' ? ['Content-Type', 'Content-Length', 'Last-Modified', 'ETag'] : []),
  ];
  const lines = names.flatMap((name) => {
    const value = reply.header(name.toLowerCase());
    return value ? `${name}: ${value}` : [];
  });
  return lines.length > 0 ? `Headers of the reply:\n${lines.join('\n')}` : undefined;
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
