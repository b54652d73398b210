// The next task on a seat whose last task has ended: a message from the person, or Continue.
import { memberNamed } from '../../core/roster/members.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { thisMachine } from '../../protocol/task.ts';
import { isWider } from '../../protocol/tiers.ts';
import type { Settings } from '../../settings/schema.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { preambles } from '../../text/preamble.ts';

type Request = Omit<Params<'start'>, 'request_id'>;

export function checkTakesMessages({ owner, job }: TaskRecord): void {
  if (job) {
    throw new Refusal('unsupported', `This is a ${job}, which no seat runs.`, {
      next: 'Send a message to the seat that did the work, or ask for it again.',
    });
  }
  if (!owner?.conversation) return;
  throw new Refusal('unsupported', `${owner.step} is a meeting member, and gets its turns only from rounds.`, {
    next: 'Steer it while it speaks, or start a round or a retry in the Meetings view.',
  });
}

/** A new brief on the same thread, with the model and the access that the last task had. */
export function followUpOn(last: TaskRecord, prompt: string, settings: Settings): Request {
  checkTakesMessages(last);
  const { provider, session_id } = last;
  if (session_id !== undefined) return { ...termsOf(last, [], settings), prompt, session_id };
  throw new Refusal('unsupported', `${provider} opened no thread for this seat, so it cannot take a follow-up.`, {
    next: 'Continue it to send its brief again, or start a new task.',
  });
}

/** Repeats the stored request, including its brief: an interrupted seat may never have received the brief. */
export function continuationOf(last: TaskRecord, brief: string, settings: Settings): Request {
  const { spec, post, title } = last;
  const session_id = threadOf(last, settings);
  return {
    ...spec,
    ...termsOf(last, Object.keys(spec.provider_options ?? {}), settings),
    prompt: session_id === undefined ? brief : briefAgain(last, brief, settings),
    title,
    session_id,
    seat: session_id === undefined ? post : undefined,
    worktree: spec.worktree && !last.worktree,
    base: last.worktree ? undefined : spec.base,
    conversation_id: undefined,
  };
}

/** The thread that the next task can resume, if the provider can resume threads. */
export function threadOf({ provider, session_id }: TaskRecord, settings: Settings): string | undefined {
  return memberNamed(settings, provider).provider.abilities.resume ? session_id : undefined;
}

/** The brief for a retry. If the turn was interrupted, a preamble tells the seat to look at what is already done. */
export function briefAgain({ stage, result_from }: TaskRecord, brief: string, { language }: Settings): string {
  const isPlain =
    stage !== 'turn' || result_from || Object.values(preambles).some(({ resume }) => brief.startsWith(resume));
  return isPlain ? brief : `${preambles[language].resume}\n\n${brief}`;
}

/** If the turn had finished before `last` was interrupted: the id of the task whose result replaces a new turn. */
export function finishedTurnOf({ id, stage, result_from }: TaskRecord): string | undefined {
  return stage === 'check' || stage === 'done' ? id : result_from;
}

/** Wider permissions do not carry over: they were asked for one task, and the person may have denied them. */
function termsOf(last: TaskRecord, optionNames: string[], settings: Settings): Omit<Request, 'prompt'> {
  const { cwd, role, access, tier, machine = thisMachine } = last;
  const { provider, tier: usualTier } = memberNamed(settings, last.provider);
  const options = Object.entries(last.options).filter(
    ([name, value]) =>
      (name === 'restricted_tools' || optionNames.includes(name)) && !provider.tierOf?.({ [name]: value }),
  );
  const terms = {
    access,
    tier: isWider(usualTier, tier) ? tier : undefined,
    provider_options: Object.fromEntries(options),
  };
  return { ...terms, provider: provider.id, cwd, machine, role, queue: true };
}
