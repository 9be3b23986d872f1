import { PermitryError } from '@/lib/rules/errors';
import { sizeText } from '@/lib/rules/size-text';

export function replyTooLarge(maxBytes: number): PermitryError {
  return new PermitryError(
    'result_too_large',
    `The reply is larger than the limit of ${sizeText(maxBytes)}. Ask for less, such as one page at a time.`,
  );
}

/** Reads a `fetch` or undici body, and stops the download as soon as it passes the limit. */
export async function readBody(
  body: AsyncIterable<Uint8Array> | ReadableStream<Uint8Array> | null,
  maxBytes: number,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.byteLength;
    if (size > maxBytes) throw replyTooLarge(maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

/** Undefined when the reply is not JSON, as with a proxy's error page. */
export async function readJsonBody(response: Response, maxBytes: number): Promise<unknown> {
  const text = new TextDecoder().decode(await readBody(response.body, maxBytes));
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
