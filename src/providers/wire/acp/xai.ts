// The `x.ai` extensions of ACP, which Grok speaks.
import * as z from 'zod';
import type { Question } from '../../../protocol/prompt.ts';
import type { SeatEvent } from '../../provider.ts';
import { blockCodeOf, failure } from '../failure.ts';
import type { AskingLink, Dialect, Link, Steering } from './dialect.ts';
import { questionsSchema, type CallUpdate, type Reply } from './messages.ts';

const strayId = z.string().startsWith('interject-fallback');
const queueSchema = z.object({ runningPromptId: strayId });
const noticeSchema = z.object({
  update: z.discriminatedUnion('sessionUpdate', [
    z.object({ sessionUpdate: z.literal('retry_state'), type: z.literal('retrying'), reason: z.string() }),
    z.object({
      sessionUpdate: z.literal('turn_completed'),
      prompt_id: strayId,
      stop_reason: z.string(),
      usage: z.unknown().optional(),
    }),
  ]),
});
const usageSchema = z.object({ inputTokens: z.number(), outputTokens: z.number() });
const toolSchema = z.object({ name: z.string() });
const planSchema = z.object({ planContent: z.string().nullish() });

export function xaiDialect(): Dialect {
  const steering = new Interjections();
  return {
    steering,
    // A bare denial would end the turn.
    denialMeta: (reason) => ({
      followup_message: `That was denied.${reason ? ` The reason: ${reason}` : ''}\nCarry on without it.`,
    }),
    requests: { '_x.ai/ask_user_question': askQuestions, '_x.ai/exit_plan_mode': askToLeavePlanMode },
    notified(method, params): SeatEvent | undefined {
      if (method === '_x.ai/queue/changed' && queueSchema.safeParse(params).success) steering.strayBegan();
      const update = method === '_x.ai/session_notification' && noticeSchema.safeParse(params).data?.update;
      if (!update) return undefined;
      if (update.sessionUpdate === 'retry_state')
        return { type: 'blocked', code: blockCodeOf(update.reason) ?? 'provider_error', message: update.reason };
      const { stop_reason: stopReason, prompt_id, usage } = update;
      steering.strayEnded({ stopReason, _meta: { prompt_id, usage } });
      return undefined;
    },
    call: restateCall,
    tokens(message) {
      const usage = 'stopReason' in message ? usageSchema.safeParse(message._meta?.usage).data : undefined;
      return usage && { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens };
    },
    failure: ({ _meta }) =>
      _meta?.cancellationCategory === 'max_turns_reached'
        ? failure('Grok reached max_turns before it had finished.', undefined)
        : undefined,
  };
}

/** An interjection that finds no turn running starts a stray one, which no reply ends. */
class Interjections implements Steering {
  private isStraying = false;
  private onStrayEnd?: () => void;
  private readonly replies: Reply[] = [];

  send(text: string, link: Link): Promise<unknown> {
    return link.request('_x.ai/interject', { text });
  }

  async settle(link: Link): Promise<Reply[]> {
    for (;;) {
      // This is answered in order, so a stray turn has been announced by then.
      await link.request('_x.ai/session/info').catch(() => {});
      if (!this.isStraying) return this.replies.splice(0);
      await new Promise<void>((resolve) => (this.onStrayEnd = resolve));
    }
  }

  strayBegan(): void {
    this.isStraying = true;
  }

  strayEnded(reply: Reply): void {
    this.isStraying = false;
    this.replies.push(reply);
    this.onStrayEnd?.();
  }
}

/** A call is announced with no kind, and described in a second message. Neither has a status. */
function restateCall(call: CallUpdate): CallUpdate {
  const name = toolSchema.safeParse(call._meta?.['x.ai/tool']).data?.name;
  return { ...call, name, status: call.status ?? (call.kind ? 'in_progress' : 'pending') };
}

async function askQuestions(params: unknown, link: AskingLink): Promise<object> {
  const questions = questionsSchema.parse(params);
  const answer = await link.ask({ kind: 'question', questions });
  if (answer?.decision !== 'answer') return { outcome: 'cancelled' };
  const given = questions.map((question) => sortAnswer(question, answer.answers[question.question] ?? []));
  return {
    outcome: 'accepted',
    answers: Object.fromEntries(given.map(({ question, labels }) => [question, labels])),
    annotations: Object.fromEntries(given.flatMap(({ question, notes }) => (notes ? [[question, { notes }]] : []))),
  };
}

/** Free text is the label "Other", with a note. */
function sortAnswer(
  { question, options }: Question,
  given: string[],
): { question: string; labels: string[]; notes: string } {
  const isLabel = (text: string): boolean => options.some(({ label }) => label === text);
  const notes = given.filter((text) => !isLabel(text)).join('\n');
  return { question, notes, labels: [...given.filter(isLabel), ...(notes ? ['Other'] : [])] };
}

async function askToLeavePlanMode(params: unknown, link: AskingLink): Promise<object> {
  const input = { plan: planSchema.parse(params).planContent ?? '' };
  const answer = await link.ask({ kind: 'permission', tool_name: 'exit_plan_mode', input, action: { type: 'other' } });
  return { outcome: answer?.decision === 'allow' ? 'approved' : 'cancelled' };
}
