import { serveJobs } from '@/lib/platform/aside/serve';
import { isJsonObject, type JsonObject, nestsDeeperThan } from '@/lib/rules/json';
import { plainResult, repairedResult, stateToContinueFrom } from './call-result';
import { readMessages, readReply, type Reply, sliceReply } from './messages';

export interface Digesting {
  text: string;
  /** The request that the text probably answers. */
  id: number | undefined;
}

/** What matters of a large text, in a form that is cheap to copy. Only a reply has `reply`. */
export type Digest = { message: JsonObject; reply?: Reply }[];

/** Nothing could rewrite a deeper result, and parsing one takes seventy times its size. */
const DEEPEST = 1000;
const MOST_MESSAGES = 100;
const LONGEST_FIELD = 64 * 1024;

const isSmall = (value: unknown) =>
  typeof value === 'number' || (typeof value === 'string' && value.length <= LONGEST_FIELD);

function smallFields(object: unknown, ...names: string[]): JsonObject {
  const fields = isJsonObject(object) ? object : {};
  return Object.fromEntries(
    names.filter((name) => isSmall(fields[name])).map((name) => [name, fields[name]]),
  );
}

async function finish(reply: Reply): Promise<Reply> {
  const finished = plainResult(reply) ?? (await repairedResult(reply));
  const requestState = stateToContinueFrom(reply);
  return { finished, result: requestState && { resultType: 'input_required', requestState } };
}

serveJobs(async ({ text, id }: Digesting): Promise<Digest | undefined> => {
  if (nestsDeeperThan(text, DEEPEST)) return undefined;
  const sliced = id === undefined ? undefined : sliceReply(text, id);
  if (sliced) return [{ message: { id }, reply: await finish(sliced) }];
  const digest: Digest = [];
  for (const whole of readMessages(text).slice(0, MOST_MESSAGES)) {
    const params = smallFields(whole.params, 'progressToken', 'progress', 'total', 'message');
    const message = { ...smallFields(whole, 'id', 'method'), params };
    const reply = whole.method === undefined ? readReply(whole) : undefined;
    if (reply) digest.push({ message, reply: await finish(reply) });
    else if ('method' in message) digest.push({ message });
  }
  return digest;
});
