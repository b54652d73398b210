import { resolve } from 'node:path';
import { newId } from '../../protocol/ids.ts';
import type { Answer, Ask, Decider, Decision, Prompt, PromptSource } from '../../protocol/prompt.ts';
import { Refusal, writeFailed } from '../../protocol/refusal.ts';
import type { AnswerReply } from '../../protocol/replies.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Settings } from '../../settings/schema.ts';
import { decisionsByPrefix, saveDecision, type StoredDecision } from '../../store/decisions.ts';
import type { Database } from '../../store/sqlite.ts';
import { abridged } from '../../text/bytes.ts';
import { maskedJson } from '../../text/mask.ts';
import type { Caller } from '../caller.ts';
import type { Events } from './events.ts';
import { logFailure } from '../log.ts';
import type { LiveTask } from './live-task.ts';
import type { Tasks } from './tasks.ts';
import { uniqueMatch } from '../unique-match.ts';
import type { Worktrees } from '../../features/worktrees/worktrees.ts';
import type { Workspaces } from '../workspaces.ts';
import { allowAlways, listableOf } from './always-here.ts';
import { answerFrom, maskAsk, promptForBoss, summaryOf, type Listable, type PendingPrompt } from './pending-prompt.ts';
import { tierAnswer, type SeatTerms } from '../policy/tier-answer.ts';

const storedInputLength = 64_000;
const smallestPromptBytes = 1000;
const cancelled: Answer = { decision: 'deny', reason: 'The task was cancelled.' };

interface Parts {
  database: Database;
  home: string;
  settings: () => Settings;
  settingsPath: string;
  workspaces: Workspaces;
  worktrees: Worktrees;
  tasks: Tasks;
  events: Events;
}

/** Every prompt is closed exactly once, and stored with who closed it. */
export class Prompts {
  /** Those that wait for a boss or the person, oldest first. */
  readonly open = new Map<string, PendingPrompt>();
  /** Also those that a rule may yet answer. */
  private readonly pending = new Set<PendingPrompt>();
  /** A task's prompts are weighed one at a time, so that they open in the order that it asked. */
  private readonly weighing = new WeakMap<LiveTask, Promise<void>>();

  constructor(private readonly parts: Parts) {}

  /** A seat's own prompt. The tier or the project's list answers it where they can. */
  raise(task: LiveTask, terms: SeatTerms, key: string, ask: Ask, respond: (answer: Answer) => void): void {
    const prompt = this.add({ task, key, ask, source: 'seat', respond: (answer) => answer && respond(answer) });
    const earlier = this.weighing.get(task) ?? Promise.resolve();
    this.weighing.set(task, earlier.then(() => this.weigh(prompt, terms)).catch(logFailure));
  }

  /** The supervisor's own prompt, which only the person can answer. */
  askPerson(task: LiveTask, source: PromptSource, ask: Ask, listable?: Listable): Promise<Answer | undefined> {
    return new Promise((respond) => {
      const prompt = this.add({ task, key: '', ask, source, respond, listable });
      task.stopper.signal.addEventListener('abort', () => this.closeAllOf(task));
      if (this.pending.has(prompt)) this.show(prompt);
    });
  }

  private async weigh(prompt: PendingPrompt, terms: SeatTerms): Promise<void> {
    const { home, worktrees } = this.parts;
    const { machine } = prompt.task;
    const { ask } = prompt;
    const answer = await tierAnswer(ask, terms, machine.homeBeside(home), machine);
    // A read-only task gets nothing from a project's list.
    if (!answer && ask.kind === 'permission' && ask.action.type === 'command' && terms.access !== 'read') {
      const { command, cwd = '.' } = ask.action;
      prompt.listable = await listableOf(command, resolve(terms.cwd, cwd), { machine, env: terms.env }, worktrees);
      await this.allowIfListed(prompt);
    }
    if (answer) await this.closeByRule(prompt, answer);
    if (this.pending.has(prompt)) this.show(prompt);
  }

  private async allowIfListed(prompt: PendingPrompt): Promise<void> {
    if (!prompt.listable) return;
    const { command, folder, userHome } = prompt.listable;
    const project = await this.parts.worktrees.projectAllowing(command, folder, userHome, prompt.task.machine);
    if (project) await this.closeByRule(prompt, { decision: 'allow' }, `projects.${project}.allow`);
  }

  /** A rule's yes that cannot be stored leaves the prompt for somebody to answer. */
  private closeByRule(prompt: PendingPrompt, answer: Answer, rule?: string): Promise<void> {
    return this.close(prompt, answer, 'supervisor', { rule }).catch(({ message, next }: Refusal) =>
      prompt.task.warn(`${message}. ${next}`),
    );
  }

  /** Prompts on other machines are not waited for. */
  private async allowAllListed({ task }: PendingPrompt): Promise<void> {
    const looks = [...this.pending].map((other) => ({ other, done: this.allowIfListed(other).catch(logFailure) }));
    await Promise.all(looks.flatMap(({ other, done }) => (other.task.machine === task.machine ? [done] : [])));
  }

  private add(fields: Pick<PendingPrompt, 'task' | 'key' | 'ask' | 'source' | 'respond' | 'listable'>): PendingPrompt {
    const prompt = {
      ...fields,
      id: newId(),
      masked: maskAsk(fields.ask, fields.task.mask),
      createdAt: new Date().toISOString(),
    };
    this.pending.add(prompt);
    if (prompt.task.stop) this.closeAllOf(prompt.task);
    return prompt;
  }

  private show(prompt: PendingPrompt): void {
    this.open.set(prompt.id, prompt);
    this.parts.events.emit('prompt_opened', prompt);
  }

  private bossMayAnswer({ source }: PendingPrompt): boolean {
    return source === 'seat' && this.parts.settings().approvals === 'either';
  }

  countOf(task: LiveTask): number {
    return [...this.pending].filter((prompt) => prompt.task === task).length;
  }

  withdraw(task: LiveTask, key: string): void {
    for (const prompt of this.pending)
      if (prompt.task === task && prompt.key === key) void this.close(prompt, undefined, 'supervisor');
  }

  /** A cancel denies a task's prompts, and any other end withdraws them. */
  closeAllOf(task: LiveTask, source?: PromptSource): void {
    const { stop } = task;
    for (const prompt of this.pending) {
      if (prompt.task !== task || (source && prompt.source !== source && !stop)) continue;
      if (stop?.status === 'cancelled') void this.close(prompt, cancelled, stop.by);
      else void this.close(prompt, undefined, 'supervisor');
    }
  }

  /** A task's open prompts, oldest first, as many as fit. */
  forBoss(taskId: string, maxBytes: number): Prompt[] {
    const all = [...this.open.values()].filter((prompt) => prompt.task.record.id === taskId);
    if (all.length === 0) return [];
    const shown = all.slice(0, Math.max(1, Math.floor(maxBytes / smallestPromptBytes)));
    return shown.map((prompt) => promptForBoss(prompt, this.bossMayAnswer(prompt), maxBytes / shown.length));
  }

  async answer(caller: Caller, request: Params<'answer'>): Promise<AnswerReply> {
    const { workspaces, tasks, database } = this.parts;
    const prefix = request.prompt_id.toLowerCase();
    const matches = [...this.open.values()].filter(({ id }) => id.startsWith(prefix));
    const prompt = matches.length > 0 ? uniqueMatch(matches, 'prompt', prefix) : undefined;
    const findClosed = async (id: string): Promise<StoredDecision> =>
      uniqueMatch(await decisionsByPrefix(database, id), 'prompt', prefix);

    const task = prompt?.task.record ?? (await tasks.find((await findClosed(prefix)).taskId));
    await workspaces.checkMayActOn(caller, task);
    checkSameTask(task.id, request);
    while (prompt?.storing) await prompt.storing;
    if (prompt && this.open.has(prompt.id)) {
      this.checkMayAnswer(caller, prompt);
      const answer = answerFrom(prompt, request);
      if (request.always) allowAlways(caller, prompt, answer, this.parts.settingsPath);
      await this.close(prompt, answer, caller.kind === 'boss' ? 'boss' : 'user', { requestId: request.request_id });
      if (request.always) await this.allowAllListed(prompt);
      return { status: 'answered', invocation_id: task.id, prompt_id: prompt.id };
    }
    const { requestId, decision } = await findClosed(prompt?.id ?? prefix);
    if (requestId !== request.request_id) throw tooLate(decision);
    return { status: 'answered', invocation_id: task.id, prompt_id: decision.prompt_id };
  }

  private checkMayAnswer({ kind }: Caller, prompt: PendingPrompt): void {
    if (kind === 'script') {
      throw new Refusal(
        'user_approval_required',
        'Only the person answers a prompt from the shell, and this command has no terminal on its stdin.',
        {
          next: 'Run it in a terminal, or answer in the control room (`seatmux`).',
        },
      );
    }
    if (kind === 'boss' && !this.bossMayAnswer(prompt)) {
      throw new Refusal('user_approval_required', 'Only the person can answer this prompt.', {
        next: `Tell the person that prompt ${prompt.id} waits for them in the control room or under \`seatmux prompts\`, then call wait.`,
      });
    }
  }

  /** With no answer, the prompt was withdrawn. It rejects only for a yes that cannot be stored: the prompt then stays. */
  private async close(
    prompt: PendingPrompt,
    answer: Answer | undefined,
    by: Decider,
    { requestId, rule }: { requestId?: string; rule?: string } = {},
  ): Promise<void> {
    while (prompt.storing) await prompt.storing;
    if (!this.pending.has(prompt)) return;
    const { task, masked } = prompt;
    const decision: Decision = {
      prompt_id: prompt.id,
      ...masked,
      tool_input: masked.tool_input && abridged(masked.tool_input, storedInputLength),
      reason: rule,
      ...(answer ? maskAnswer(answer, task) : { decision: 'withdrawn' }),
      by,
      decided_at: new Date().toISOString(),
    };
    const stored = this.parts.database.write([saveDecision({ taskId: task.record.id, requestId, decision })]);
    if (answer?.decision !== 'allow') {
      stored.catch(logFailure);
      return this.carryOut(prompt, answer, decision);
    }
    // Nothing runs on a yes that history does not have.
    const granted = stored.then(() => this.carryOut(prompt, task.stop ? cancelled : answer, decision));
    prompt.storing = granted.catch(logFailure).finally(() => (prompt.storing = undefined));
    await granted.catch((error: unknown) => {
      throw writeFailed('A yes could not be stored, so nothing ran and its prompt is open', error);
    });
  }

  private carryOut(prompt: PendingPrompt, answer: Answer | undefined, decision: Decision): void {
    const { task, masked } = prompt;
    const { by, reason } = decision;
    this.pending.delete(prompt);
    task.note({ type: 'decision', summary: summaryOf(prompt), decision: decision.decision, by, reason });
    if (answer?.decision === 'deny' && prompt.source === 'seat' && masked.tool_name)
      task.deniedTools.push(masked.tool_name);
    prompt.respond(answer);
    if (this.open.delete(prompt.id)) this.parts.events.emit('prompt_closed', prompt, decision);
  }
}

function maskAnswer(answer: Answer, { mask }: LiveTask): Answer {
  if (answer.decision !== 'answer') return JSON.parse(maskedJson(answer, mask)) as Answer;
  const answers = Object.entries(answer.answers).map(
    ([question, chosen]) => [mask(question), chosen.map(mask)] as const,
  );
  return { decision: 'answer', answers: Object.fromEntries(answers) };
}

function checkSameTask(taskId: string, { invocation_id, prompt_id }: Params<'answer'>): void {
  if (invocation_id === undefined || taskId.startsWith(invocation_id.toLowerCase())) return;
  throw new Refusal(
    'invalid_argument',
    `Prompt ${prompt_id} belongs to task ${taskId}, not to ${JSON.stringify(invocation_id)}.`,
    {
      next: 'Take both ids from the same update of wait.',
    },
  );
}

function tooLate({ prompt_id, decision, by }: Decision): Refusal {
  const next = 'There is nothing more to answer. Wait for the task.';
  if (decision === 'withdrawn')
    return new Refusal('prompt_closed', `Prompt ${prompt_id} was withdrawn before anybody answered.`, { next });
  return new Refusal('already_answered', `Prompt ${prompt_id} was already answered by the ${by}: ${decision}.`, {
    next,
  });
}
