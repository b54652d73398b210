import type { Answer, Ask, OpenPrompt, Prompt, PromptSource, Question } from '../../protocol/prompt.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { abridged, cutToJsonBytes, jsonBytes } from '../../text/bytes.ts';
import { maskedJson, type Mask } from '../../text/mask.ts';
import { subjectsOf } from '../../text/permission-parts.ts';
import type { Offer, Verdict } from '../policy/scope.ts';
import type { LiveTask } from './live-task.ts';

/** A prompt that its seat waits on. The unmasked `ask` lives only here, in memory. */
export interface PendingPrompt {
  id: string;
  task: LiveTask;
  /** The provider's id for the prompt. */
  key: string;
  source: PromptSource;
  ask: Ask;
  masked: Pick<Prompt, 'kind' | 'tool_name' | 'tool_input' | 'questions'>;
  createdAt: string;
  /** Asks the policy again, with the current terms. Absent if only the person can answer. */
  weigh?: () => Promise<Verdict>;
  /** Never changes once the person may have seen it. */
  offer?: Offer;
  /** Set while an approval is being stored. Never rejects. */
  storing?: Promise<unknown>;
  /** Called with undefined when the prompt is withdrawn. */
  respond(answer: Answer | undefined): void;
}

export function maskAsk(ask: Ask, mask: Mask): PendingPrompt['masked'] {
  if (ask.kind === 'question')
    return { kind: 'question', questions: JSON.parse(maskedJson(ask.questions, mask)) as Question[] };
  return { kind: 'permission', tool_name: abridged(mask(ask.tool_name), 200), tool_input: maskedJson(ask.input, mask) };
}

/** One line for the transcript. */
export function summaryOf({ ask, task }: PendingPrompt): string {
  if (ask.kind === 'question') return abridged(task.mask(ask.questions.map(({ question }) => question).join(' ')), 300);
  return abridged(task.mask(subjectsOf(ask.action, ask.tool_name).join(', ')), 300);
}

/** Truncates input that does not fit. `read_conversation` pages the full input by the prompt's id. */
export function promptForBoss(
  { id, masked, createdAt, source }: PendingPrompt,
  answerable: boolean,
  maxBytes: number,
): Prompt {
  const head = {
    prompt_id: id,
    created_at: createdAt,
    content_source: 'subagent_data',
    source,
    answerable,
  } as const;
  const whole = { ...head, ...masked };
  if (maxBytes === Infinity || jsonBytes(whole) <= maxBytes) return whole;
  const cut = { ...whole, questions: undefined, tool_input: '', tool_input_truncated: true };
  return {
    ...cut,
    tool_input: cutToJsonBytes(maskedInput(masked), Math.max(0, Math.floor(maxBytes - jsonBytes(cut)))),
  };
}

export function maskedInput({ tool_input, questions }: PendingPrompt['masked']): string {
  return tool_input ?? JSON.stringify(questions);
}

export function promptForViewer(
  { id, task, ask, createdAt, source, offer }: PendingPrompt,
  isPerson: boolean,
): OpenPrompt {
  const { id: invocation_id, provider, post, role = post, cwd, machine } = task.record;
  const shown = isPerson ? ask : (JSON.parse(maskedJson(ask, task.mask)) as Ask);
  return {
    prompt_id: id,
    invocation_id,
    provider,
    role,
    cwd,
    machine,
    created_at: createdAt,
    source,
    ask: shown,
    always_in: isPerson ? offer?.project.root : undefined,
    patterns: isPerson ? offer?.patterns : offer?.patterns?.map((pattern) => task.mask(pattern)),
  };
}

/** Checks that what a client sent answers this prompt. Questions are named by their text, masked or not. */
export function answerFrom({ ask, masked }: PendingPrompt, { decision, reason, answers }: Params<'answer'>): Answer {
  if (decision === 'deny' && !answers) return { decision, reason: reason?.trim() || undefined };
  if (ask.kind === 'permission') {
    if (decision === 'allow' && !answers) return { decision };
    throw new Refusal('invalid_argument', 'This prompt is a permission request.', {
      next: 'Give decision "allow" or "deny", and no answers.',
    });
  }
  const given = new Map(Object.entries(decision === 'deny' ? {} : (answers ?? {})));
  const entries = ask.questions.map(({ question }, index): [string, string[]] => {
    const shown = masked.questions?.[index]?.question ?? question;
    const chosen = [given.get(question) ?? given.get(shown) ?? []].flat().filter((text) => text.trim() !== '');
    if (chosen.length > 0) return [question, chosen];
    throw new Refusal(
      'invalid_argument',
      `This prompt is a question, and ${JSON.stringify(abridged(shown, 500))} has no answer.`,
      {
        next: 'Answer every question, keyed by its exact text, or decline with decision "deny" alone.',
      },
    );
  });
  return { decision: 'answer', answers: Object.fromEntries(entries) };
}
