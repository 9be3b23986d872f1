import { pace } from '@/lib/platform/aside/pace';
import type { Limits } from '@/lib/platform/config';
import type { Services } from '@/lib/use-case/services';
import { type Exchange, LARGE_BYTES } from '../exchange/exchange';
import { bearerOf } from '../http';

/** Longer than a body takes to follow its headers when they were sent together. */
const PROMPT_MS = 20;

/** The request's parsed body. One that was slow to come has waited, so its key is identified again. */
export async function readRequest<Body>(
  { gateway, config }: Services,
  exchange: Exchange,
  parse: (bytes: Uint8Array, limits: Limits) => Body,
): Promise<Body> {
  const began = Date.now();
  const bytes = await exchange.readBytes(config.limits.requestBytes);
  if (bytes.length > LARGE_BYTES) await pace();
  const body = parse(bytes, config.limits);
  if (Date.now() - began > PROMPT_MS) {
    await gateway.policy.current();
    gateway.identities.identify(bearerOf(exchange.header('authorization')));
  }
  return body;
}
