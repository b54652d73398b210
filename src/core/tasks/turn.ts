import { limits } from '../../protocol/limits.ts';
import type { Answer, Ask } from '../../protocol/prompt.ts';
import type { Tier, Usage } from '../../protocol/task.ts';
import { narrowerOf } from '../../protocol/tiers.ts';
import type { Thread, TurnEnd } from '../../providers/provider.ts';
import { tokensIn } from '../../providers/wire/usage.ts';
import { abridged } from '../../text/bytes.ts';
import type { MaskedStream } from '../../text/masked-stream.ts';
import type { Scope } from '../policy/scope.ts';
import type { SeatPlan } from '../seats/seat-plan.ts';
import type { ProcessEvent } from '../seats/seat-process.ts';
import type { Brief } from './brief.ts';
import type { Events } from './events.ts';
import type { LiveTask } from './live-task.ts';
import type { Prompts } from './prompts.ts';
import type { TaskSandbox } from './task-sandbox.ts';

const interruptMs = 1500;
const signsOfWork = new Set<ProcessEvent['type']>(['taken', 'text', 'thinking', 'tool_started', 'prompt']);
const shownLength = { step: 200, line: 500, message: 2000, output: 16_000 };
const mostSteps = 100;

/** One turn of a seat. Applies process events to the task until the CLI says that the turn is over. */
export class Turn {
  readonly end: Promise<TurnEnd>;
  /** The brief that was sent. Cleared once the CLI shows that it has received it. */
  untaken?: Brief;
  /** The CLI did not confirm an interrupt, so its process cannot be reused for another turn. */
  wasAbandoned = false;
  hasDied = false;
  private resolve!: (end: TurnEnd) => void;
  private thread?: Thread;
  private delayedAnswers?: (() => void)[] = [];
  private isOver = false;
  private hasSession = false;
  private readonly blockersTold = new Set<string>();
  private usage?: Usage;
  private readonly usageBefore?: Usage;
  private readonly terminal: MaskedStream;

  constructor(
    private readonly task: LiveTask,
    private readonly plan: SeatPlan,
    private readonly tierNow: () => Tier,
    private readonly prompts: Prompts,
    private readonly events: Events,
    private readonly sandbox?: TaskSandbox,
  ) {
    this.end = new Promise((resolve) => (this.resolve = resolve));
    this.usageBefore = task.record.usage;
    this.terminal = task.openTerminal();
    task.steering.deliver = () => this.steer();
    task.stopper.signal.addEventListener('abort', () => this.interrupt());
    if (task.stop) this.interrupt();
  }

  /** Any waiting message from `steer` is sent with the brief. */
  send(thread: Thread, { text: brief, command, images }: Partial<Brief> = {}): void {
    if (this.isOver) return;
    this.thread = thread;
    // A slash command cannot carry a steer message, so the message starts the next turn.
    const steer = command ? undefined : this.task.takeSteer();
    this.untaken = { text: [brief, steer].filter((text) => text !== undefined).join('\n\n'), images };
    thread.send(this.untaken.text, command, images);
  }

  /** Until this is called, no answer to a prompt reaches the seat. */
  releaseAnswers(): void {
    for (const give of this.delayedAnswers ?? []) give();
    this.delayedAnswers = undefined;
  }

  finish(end: TurnEnd): void {
    if (this.isOver) return;
    this.isOver = true;
    const hasWorked = end.status === 'succeeded' || tokensIn(this.usage) > 0;
    if (hasWorked && this.usage?.cost_usd === undefined) this.task.lacksCost = true;
    this.terminal.end();
    this.sandbox?.dropWaiting();
    this.prompts.closeAllOf(this.task, 'seat');
    this.resolve(this.task.stop ? { status: 'cancelled' } : end);
  }

  hear(event: ProcessEvent): void {
    if (this.isOver) return;
    const { task } = this;
    const shown = (text: string, length: number): string => abridged(task.mask(text), length);
    if (signsOfWork.has(event.type)) this.noteTaken();
    switch (event.type) {
      case 'session':
        return this.enterSession(event.sessionId, event.model);
      case 'text':
        task.doing('text');
        task.answer.add(event.text);
        task.note(event);
        return this.checkAnswerSize();
      case 'thinking':
        task.doing('thinking');
        return task.note(event);
      case 'terminal':
        return this.terminal.write(event.text);
      case 'program':
        return void this.events.emit('program', task.record, event.program);
      case 'tool_started': {
        const name = shown(event.name, shownLength.line);
        task.doing('tool', name);
        task.answer.interrupt();
        const diff = event.diff && shown(event.diff, shownLength.output);
        return task.note({ ...event, name, summary: shown(event.summary, shownLength.line), diff });
      }
      case 'tool_finished':
        task.doing('thinking');
        return task.note({ ...event, output: shown(event.output, shownLength.output) });
      case 'plan': {
        const steps = event.steps.slice(0, mostSteps);
        return task.note({
          ...event,
          steps: steps.map((step) => ({ ...step, text: shown(step.text, shownLength.step) })),
        });
      }
      case 'context':
        return task.note(event);
      case 'prompt':
        task.answer.interrupt();
        if (this.prompts.countOf(task) >= limits.openPrompts) {
          const message = `The CLI asked more than ${limits.openPrompts} things at once, without waiting for an answer.`;
          return this.finish({ status: 'failed', code: 'output_limit_exceeded', message });
        }
        return this.raise(event.key, event.ask);
      case 'prompt_withdrawn':
        return this.prompts.withdraw(task, event.key);
      case 'warning':
        return task.warn(shown(event.text, shownLength.message));
      case 'output':
        return task.answer.replace(event.text);
      case 'taken':
        return;
      case 'steered':
        return void task.takeSteer();
      case 'usage':
        this.usage = event.usage;
        if (event.isThreadCost && event.usage.cost_usd !== undefined) task.lacksCost = false;
        return task.noteUsage(addUsage(this.usageBefore, event.usage));
      case 'quota':
        return void this.events.emit('quota', task.record, event.meters);
      case 'blocked':
        task.doing('retrying');
        task.blocker = { code: event.code, message: shown(event.message, shownLength.message) };
        if (this.blockersTold.has(event.code)) return;
        this.blockersTold.add(event.code);
        task.note({ type: 'notice', text: `Retrying after: ${task.blocker.message}` });
        // Nobody has to act on an error that the pipeline will wait out.
        if (task.record.owner && task.record.spec.keep_going && event.code === 'insufficient_quota') return;
        return void this.events.emit('blocker', task.record);
      case 'finished':
        task.deniedTools.push(...(event.deniedTools ?? []));
        if (event.outcome.status === 'succeeded' && event.outcome.output) task.answer.replace(event.outcome.output);
        this.checkAnswerSize();
        return this.finish(event.outcome);
      case 'exited':
        this.hasDied = this.hasSession;
        return this.finish({
          status: 'failed',
          code: this.hasSession ? 'provider_error' : 'launch_error',
          message: event.account,
        });
    }
  }

  private noteTaken(): void {
    const { owner, took_brief } = this.task.record;
    this.untaken = undefined;
    if (owner && !took_brief) this.task.saveSoon({ took_brief: true });
  }

  private raise(key: string, ask: Ask): void {
    const respond = (answer: Answer): void => this.answer(key, answer);
    if (this.sandbox) this.sandbox.raise(key, ask, respond);
    else this.prompts.raise(this.task, () => this.scopeNow(), key, ask, respond);
  }

  scopeNow(): Scope {
    const { request, answersAs, env, machine, provider } = this.plan;
    const isReadOnlyEnforced = provider.abilities.readOnly === 'enforced';
    return { ...request, tier: narrowerOf(answersAs, this.tierNow()), env, machine, isReadOnlyEnforced };
  }

  /** If the CLI cannot take a message mid-turn, the message starts the next turn. */
  private steer(): void {
    const { pending } = this.task.steering;
    if (this.isOver || !this.thread || pending === undefined) return;
    if (this.plan.provider.abilities.liveSteer) this.thread.steer?.(pending);
    else this.interrupt();
  }

  private answer(key: string, answer: Answer): void {
    const give = (): void => this.thread?.answer(key, answer);
    if (this.delayedAnswers) this.delayedAnswers.push(give);
    else give();
  }

  private enterSession(sessionId: string, model: string | undefined): void {
    const { record } = this.task;
    const { resume, forkOf } = this.plan.request;
    if (sessionId === forkOf?.sessionId) {
      const message = `${record.provider} opened the thread ${sessionId} itself instead of a copy.`;
      return this.finish({ status: 'failed', code: 'launch_error', message });
    }
    if (resume !== undefined && sessionId !== resume) {
      const message = `${record.provider} opened a new thread instead of continuing ${resume}. Omit session_id to start a new thread.`;
      return this.finish({ status: 'failed', code: 'launch_error', message });
    }
    this.hasSession = true;
    if (sessionId !== record.session_id || (model && !record.model)) {
      this.task.saveSoon({ session_id: sessionId, model: record.model ?? model });
    }
  }

  private checkAnswerSize(): void {
    if (!this.task.answer.isOverLimit) return;
    const message = `The answer exceeded ${limits.answerBytes / 2 ** 20} MiB, and only the text up to that limit is kept. Have the seat write long results to a file.`;
    this.finish({ status: 'failed', code: 'output_limit_exceeded', message });
  }

  /** Interrupts through the protocol first, so that the CLI can leave its thread in a resumable state. */
  private interrupt(): void {
    if (this.isOver) return;
    if (!this.thread) return this.finish({ status: 'cancelled' });
    this.prompts.closeAllOf(this.task, 'seat');
    this.thread.interrupt();
    setTimeout(() => {
      this.wasAbandoned = !this.isOver;
      this.finish({ status: 'cancelled' });
    }, interruptMs).unref();
  }
}

/** Adds the costs that are known, so that limits act on them. `Turns.run` removes a total that stays incomplete. */
function addUsage(before: Usage | undefined, more: Usage): Usage {
  if (!before) return more;
  const costs = [before.cost_usd, more.cost_usd].filter((cost) => cost !== undefined);
  return {
    input_tokens: before.input_tokens + more.input_tokens,
    output_tokens: before.output_tokens + more.output_tokens,
    cost_usd: costs.length > 0 ? Number(costs.reduce((sum, cost) => sum + cost).toFixed(8)) : undefined,
  };
}
