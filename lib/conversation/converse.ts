import { hash } from 'node:crypto';
import { z } from 'zod';
import { requireOrganisationModel } from '@/lib/models/organisation-model';
import { takeLease } from '@/lib/platform/lease';
import { PermitryError } from '@/lib/rules/errors';
import type { Context } from '@/lib/use-case/define';
import { explainFailure } from '@/lib/use-case/failures';
import { modelStep } from './model-step';
import { closeCall, LONGEST_MESSAGE, openTranscript, requireRoomIn, sealTranscript } from './transcript';
import type { Assistant, ConversationEvent, Decision, ToolCall, Transcript } from './types';

const CONFIRMATIONS_KEPT_MS = 90 * 24 * 3_600_000;

export const turnInput = {
  conversation: z
    .string()
    .optional()
    .describe('From the latest `saved` event. Leave it out to start a new one.'),
  message: z
    .string()
    .trim()
    .min(1)
    .max(LONGEST_MESSAGE, `can have at most ${LONGEST_MESSAGE} characters. Send only the part that matters`)
    .optional()
    .describe('What you say. A call that waits for your decision is then not made.'),
  decision: z
    .object({ callId: z.string(), confirmed: z.boolean(), connection: z.string().max(200).optional() })
    .optional()
    .describe('In place of a message: your answer to a `question` event.'),
};

interface Turn {
  conversation?: string | undefined;
  message?: string | undefined;
  decision?: Decision | undefined;
}

function takeTurn(transcript: Transcript, { message, decision }: Turn): void {
  if ((message === undefined) === (decision === undefined)) {
    throw new PermitryError('invalid_input', 'Send either a message or a decision.');
  }
  if (decision && !(transcript.asked && transcript.open[0]?.id === decision.callId)) {
    throw new PermitryError('conflict', 'That call is not waiting for a decision.');
  }
  if (message === undefined) return;
  if (!transcript.asked) closeCall(transcript, 'The person stopped this call. It may have run.', true);
  while (transcript.open.length > 0)
    closeCall(transcript, 'Not run: the person said something else instead.', true);
  transcript.messages.push({ role: 'user', content: message });
}

/** The caller keeps the transcript and could send it again, so that a confirmed call would run twice. */
async function spendConfirmation({ db }: Context, { id, messages }: Transcript, { callId }: Decision) {
  const call = hash('sha256', `${id} ${messages.length} ${callId}`, 'base64url');
  if (await takeLease(db, `confirmed:${call}`, CONFIRMATIONS_KEPT_MS)) return;
  throw new PermitryError(
    'conflict',
    'That call was confirmed already, and is not made again. Activity shows how it ended. Send a message to go on.',
  );
}

/** Runs the model and its calls in turn, until it has answered, needs the person, is stopped or meets the step limit. */
export async function converse<Question, Shown>(
  context: Context,
  assistant: Assistant<Question, Shown>,
  turn: Turn,
) {
  type Event = ConversationEvent<Question, Shown>;
  const transcript = openTranscript(context, assistant.subject, turn.conversation);
  takeTurn(transcript, turn);
  requireRoomIn(transcript);
  const model = await requireOrganisationModel(context);
  if (turn.decision?.confirmed) await spendConfirmation(context, transcript, turn.decision);
  const saved = (): Event => ({
    type: 'saved',
    id: transcript.id,
    conversation: sealTranscript(context, assistant.subject, transcript),
  });

  async function settle(call: ToolCall, decision: Decision | undefined): Promise<Event> {
    const callId = call.id;
    if (decision?.confirmed === false) {
      closeCall(
        transcript,
        'Not run: the person declined it. Do not ask for it again unless they say so.',
        true,
      );
      return { type: 'declined', callId };
    }
    try {
      const handled = await assistant.handle(call, { id: transcript.id, confirmation: decision });
      if ('ask' in handled) {
        transcript.asked = true;
        return { type: 'question', callId, question: handled.ask };
      }
      closeCall(transcript, handled.forModel, handled.isError);
      return { type: 'result', callId, result: handled.shown };
    } catch (thrown) {
      const error = explainFailure(thrown, context.log);
      closeCall(transcript, error.message, true);
      return { type: 'failure', callId, error: error.body };
    }
  }

  async function* events(): AsyncGenerator<Event> {
    let { decision } = turn;
    let steps = 0;
    // From here on the caller's copy no longer offers the decision, so a stop cannot lead to a second run.
    transcript.asked = false;
    yield saved();
    if (turn.message) yield { type: 'said', text: turn.message };
    while (!context.signal.aborted) {
      const [call] = transcript.open;
      if (call) {
        if (!decision) yield { type: 'call', call };
        const outcome = await settle(call, decision);
        decision = undefined;
        yield saved();
        yield outcome;
        if (transcript.asked) return;
      } else if (steps++ < assistant.mostSteps) {
        requireRoomIn(transcript);
        yield* modelStep(context, model, await assistant.brief(), transcript);
        yield saved();
        if (transcript.open.length === 0) return;
      } else {
        yield {
          type: 'limit',
          text: `Stopped at the limit of ${assistant.mostSteps} steps. Send a message to go on.`,
        };
        return;
      }
    }
  }
  return events();
}
