import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Link } from '@/lib/connectors/connector';
import type { Limits } from '@/lib/platform/config';
import { describeNetworkError } from '@/lib/platform/egress/network-error';
import { readBody } from '@/lib/platform/egress/read-body';
import { oneAtATime } from '@/lib/platform/one-at-a-time';
import { workerPath } from '@/lib/platform/paths';
import { codeOf, PermitryError } from '@/lib/rules/errors';
import { sizeText } from '@/lib/rules/size-text';
import { decodeText } from '../decode';
import { statusLine } from '../result';
import { type DescriptionSource, type HttpSettings, suppliedBy } from '../setup';
import type { ImportedApi, ImportJob } from './convert';
import type { ImportReply } from './openapi.worker';

type Platform = Pick<Link<unknown, unknown>, 'egress' | 'limits'>;

const MB = 1024 * 1024;
const HEAP_PER_BYTE = 40;

/** Each description has a thread and a heap of its own, so they take turns. */
const inTurn = oneAtATime();

/** Turns a description into operations, off the gateway's thread. `settings` are the connection's, once there is one. */
export async function readDescription(
  { openapi, openapiUrl }: DescriptionSource,
  settings: HttpSettings | undefined,
  platform: Platform,
  signal: AbortSignal,
): Promise<ImportedApi> {
  const { limits } = platform;
  if ((openapi === undefined) === (openapiUrl === undefined))
    throw new PermitryError(
      'invalid_input',
      'Give the description either as text (openapi) or by its address (openapiUrl).',
    );
  if (openapi && Buffer.byteLength(openapi) > limits.openApiBytes) throw tooLarge(limits);
  const job: ImportJob = {
    text: openapiUrl ? await download(openapiUrl, platform, signal) : (openapi ?? ''),
    documentUrl: openapiUrl,
    origin: settings && new URL(settings.url).origin,
    supplied: settings ? suppliedBy(settings) : { headers: [], query: [] },
    maxOperations: limits.operationsPerConnection,
  };
  return inTurn(() => convertInWorker(job, limits, signal));
}

async function download(address: string, { egress, limits }: Platform, signal: AbortSignal): Promise<string> {
  const { host } = new URL(address);
  try {
    const response = await egress.fetch(address, {
      headers: { accept: 'application/json, application/yaml, */*;q=0.8', 'user-agent': 'Permitry' },
      signal: AbortSignal.any([signal, AbortSignal.timeout(limits.testMs)]),
    });
    if (response.ok)
      return await textOf(
        await readBody(response.body, limits.openApiBytes),
        response.headers.get('content-type') ?? '',
      );
    await response.body?.cancel();
    throw new PermitryError(
      'unreadable',
      `${host} answered ${statusLine(response.status)} for the description. Check its address, or download it yourself and give the file.`,
    );
  } catch (thrown) {
    const error = describeNetworkError(thrown, host);
    throw error.code === 'result_too_large' ? tooLarge(limits) : error;
  }
}

/** Valid UTF-8 outranks the header, because servers label files with a default charset of their own. */
async function textOf(body: Buffer, contentType: string): Promise<string> {
  if (isUtf8(body) && !body.includes(0)) return body.toString();
  const text = await decodeText(body, contentType);
  if (!text.includes('\uFFFD')) return text;
  throw new PermitryError(
    'unreadable',
    'The description is not UTF-8 text, and its server names no charset that fits. Download it, save it as UTF-8 and give the file.',
  );
}

async function convertInWorker(job: ImportJob, limits: Limits, signal: AbortSignal): Promise<ImportedApi> {
  const worker = new Worker(workerPath('openapi'), {
    workerData: job,
    resourceLimits: { maxOldGenerationSizeMb: Math.max(256, (limits.openApiBytes * HEAP_PER_BYTE) / MB) },
  });
  try {
    const stop = AbortSignal.any([signal, AbortSignal.timeout(limits.callMs)]);
    const [reply] = (await once(worker, 'message', { signal: stop })) as [ImportReply];
    if ('api' in reply) return reply.api;
    throw new PermitryError(reply.error.code, reply.error.message);
  } catch (error) {
    const code = codeOf(error);
    if (code !== 'ABORT_ERR' && code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw new PermitryError(
      'unreadable',
      'Reading the description took too much time or memory. Cut it down to the paths that you need.',
    );
  } finally {
    await worker.terminate();
  }
}

function tooLarge({ openApiBytes }: Limits): PermitryError {
  return new PermitryError(
    'too_large',
    `The description is larger than the limit of ${sizeText(openApiBytes)}. Cut it down to the paths that you need, or raise PERMITRY_MAX_OPENAPI_BYTES.`,
  );
}
