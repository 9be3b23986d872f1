import type { FinishReason, LanguageModelUsage } from 'ai';
import { readBody } from '@/lib/platform/egress/read-body';
import { problemsInCall } from '@/lib/platform/validation/validator';
import { PermitryError } from '@/lib/rules/errors';
import { parseJson } from '@/lib/rules/json';
import { fillTemplate } from '@/lib/rules/prompt-template';
import { requireApiKey } from '../api-key';
import type { CallRequest, CallResult, Link, Session } from '../connector';
import { dataResult, errorResult, textResult } from '../results';
import { retryReads } from '../retry';
import { explainModelFailure } from './failure';
import { createLanguageModel } from './language-model';
import type { PromptSpec } from './prompt';
import type { ModelSecret, ModelSettings } from './setup';

type ModelLink = Link<ModelSettings, ModelSecret>;
type Question = Omit<PromptSpec, 'parameters'>;

/** The fewest output tokens that every provider accepts. */
const TEST_QUESTION: Question = { prompt: 'Reply with the word OK.', maxOutputTokens: 16 };

export function openModel(link: ModelLink): Session<PromptSpec> {
  return {
    async test(signal) {
      if (link.settings.provider !== 'compatible') requireApiKey(link.secret.apiKey);
      await ask(link, TEST_QUESTION, signal);
    },
    discover: async () => ({ operations: [], setAside: [], systemName: link.settings.model }),
    async call({ name, spec }, request) {
      if (!spec) throw new PermitryError('conflict', `${name} has no prompt. Edit it and write one.`);
      const question = {
        ...spec,
        prompt: fillTemplate(spec.prompt, request.arguments),
        instructions: spec.instructions && fillTemplate(spec.instructions, request.arguments),
      };
      const answer = await ask(link, question, request.cancellation.signal, request);
      // The SDK reads an OpenAI-compatible server's "error" as an unknown reason.
      const finishReason = answer.rawFinishReason === 'error' ? 'error' : answer.finishReason;
      return {
        ...(await toResult(spec, answer.text, finishReason, request)),
        usage: tokenCounts(answer.usage),
      };
    },
    close: async () => undefined,
  };
}

async function ask(link: ModelLink, question: Question, signal: AbortSignal, request?: CallRequest) {
  const { generateText, jsonSchema, Output } = await import('ai');
  const { prompt, instructions, outputSchema, maxOutputTokens, temperature } = question;
  // Asks for the schema's format but takes the answer as text, so that its numbers keep every digit.
  const output = outputSchema && {
    ...Output.text(),
    responseFormat: Output.object({ schema: jsonSchema(outputSchema) }).responseFormat,
  };
  try {
    const model = await createLanguageModel(link.settings, link.secret, sender(link, request));
    const system = instructions || undefined;
    const limits = { maxOutputTokens, maxRetries: 0, abortSignal: signal };
    return await generateText({ model, system, prompt, output, temperature, ...limits });
  } catch (error) {
    signal.throwIfAborted();
    throw await explainModelFailure(error, link.settings);
  }
}

/** Bounds the reply, and retries in the loop that runs the checks again, in place of the SDK's own. */
function sender({ egress, limits }: ModelLink, request: CallRequest | undefined): typeof fetch {
  return async (input, init) => {
    const send = async () => {
      const { status, statusText, headers, body } = await egress.fetch(input, init);
      const bytes = await readBody(body, limits.resultBytes);
      return { status, statusText, headers, bytes, retryAfter: headers.get('retry-after') };
    };
    // Loading the provider may have taken a while.
    await request?.recheck();
    const { bytes, ...reply } = await (request ? retryReads(request, send) : send());
    return new Response(bytes.length > 0 ? new Uint8Array(bytes) : null, reply);
  };
}

async function toResult(
  spec: PromptSpec,
  text: string,
  finishReason: FinishReason,
  { callerId, cancellation }: CallRequest,
): Promise<CallResult> {
  if (finishReason === 'content-filter') return errorResult('The model declined to answer this.');
  if (finishReason === 'error') return errorResult('The model failed partway through its answer. Try again.');
  if (finishReason === 'length') {
    const cut = `The answer was cut off at this operation's limit of ${spec.maxOutputTokens} tokens.`;
    return text && !spec.outputSchema ? textResult(`${text}\n\n[${cut}]`) : errorResult(cut);
  }
  if (!text.trim()) return errorResult('The model gave an empty answer. Try again.');
  if (!spec.outputSchema) return textResult(text);

  const json = text.trim().replace(/^```(?:json)?|```$/g, '');
  let value: unknown;
  try {
    value = parseJson(json);
  } catch {
    return errorResult(`The model's answer is not the JSON that was asked for. It said: ${text}`);
  }
  const found = await problemsInCall(spec.outputSchema, json, { caller: { id: callerId }, cancellation });
  const problems = found.map((problem) => problem.join(' '));
  if (problems.length === 0) return dataResult(value);
  return errorResult(`The model's answer does not fit the output schema: ${problems.join('; ')}. Try again.`);
}

/** A count that the provider did not report is left out, not recorded as zero. */
function tokenCounts(usage: LanguageModelUsage): Record<string, number> {
  const counts = {
    inputTokens: usage.inputTokens,
    outputTokens: usage.outputTokens,
    cachedInputTokens: usage.inputTokenDetails.cacheReadTokens || undefined,
    reasoningTokens: usage.outputTokenDetails.reasoningTokens || undefined,
  };
  return Object.fromEntries(
    Object.entries(counts).filter((count): count is [string, number] => count[1] !== undefined),
  );
}
