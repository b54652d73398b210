import { newId, uniqueMatch } from '../../protocol/ids.ts';
import type { Answer, Ask, Decider, Decision, Prompt, PromptSource } from '../../protocol/prompt.ts';
import { Refusal, writeFailed } from '../../protocol/refusal.ts';
import type { AnswerReply } from '../../protocol/replies.ts';
import type { Params } from '../../protocol/requests.ts';
import { addToProject } from '../../settings/project-lists.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { decisionsByPrefix, saveDecision, type StoredDecision } from '../../store/decisions.ts';
import { savePromptOpened } from '../../store/events.ts';
import type { Database } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { abridged } from '../../text/bytes.ts';
import { maskedJson } from '../../text/mask.ts';
import { isPerson, type Caller } from '../caller.ts';
import { logFailure } from '../log.ts';
import type { Policy } from '../policy/policy.ts';
import type { Scope, Use, Verdict } from '../policy/scope.ts';
import type { Workspaces } from '../workspaces.ts';
import type { Events } from './events.ts';
import type { LiveTask } from './live-task.ts';
import { answerFrom, maskAsk, promptForBoss, summaryOf, type PendingPrompt } from './pending-prompt.ts';
import type { Tasks } from './tasks.ts';

const storedInputLength = 64_000;
const smallestPromptBytes = 1000;
const cancelled: Answer = { decision: 'deny', reason: 'The task was cancelled.' };

/** Every prompt is closed exactly once, and stored with who closed it. */
export class Prompts {
  /** Prompts that wait for a boss or the person, oldest first. */
  readonly open = new Map<string, PendingPrompt>();
  /** The open prompts, plus those that the policy may still answer. */
  private readonly pending = new Set<PendingPrompt>();
  /** The policy checks a task's prompts one at a time, so that they open in order. */
  private readonly weighing = new WeakMap<LiveTask, Promise<void>>();
  /** The patterns that the person has allowed for the rest of a task. */
  private readonly taskRules = new WeakMap<LiveTask, string[]>();

  constructor(
    private readonly database: Database,
    private readonly settings: SettingsFile,
    private readonly workspaces: Workspaces,
    private readonly policy: Policy,
    private readonly tasks: Tasks,
    private readonly events: Events,
  ) {}

  /** What the policy says, given what the person has allowed for this task. */
  weigh(task: LiveTask, scope: Scope, use: Use): Promise<Verdict> {
    return this.policy.decide({ ...scope, taskRules: this.taskRules.get(task) }, use);
  }

  /** A seat's own prompt. The policy answers it where it can. */
  raise(task: LiveTask, scopeNow: () => Scope, key: string, ask: Ask, respond: (answer: Answer) => void): void {
    const weigh = (): Promise<Verdict> => this.weigh(task, scopeNow(), { by: 'seat', ask });
    const prompt = this.add({ task, key, ask, source: 'seat', weigh, respond: (answer) => answer && respond(answer) });
    const settle = async (): Promise<void> => this.settle(prompt, await weigh());
    this.weighing.set(task, (this.weighing.get(task) ?? Promise.resolve()).then(settle).catch(logFailure));
  }

  /**
   * Raises a prompt from the supervisor itself, which no boss can answer. If `verdict` already has an answer, the
   * prompt is only recorded.
   */
  askPerson(
    task: LiveTask,
    source: PromptSource,
    ask: Ask,
    { verdict = {}, weigh }: { verdict?: Verdict; weigh?: PendingPrompt['weigh'] } = {},
  ): Promise<Answer | undefined> {
    return new Promise((respond) => {
      const prompt = this.add({ task, key: '', ask, source, respond, weigh });
      task.stopper.signal.addEventListener('abort', () => this.closeAllOf(task));
      void this.settle(prompt, verdict);
    });
  }

  /** Like `askPerson`, and records an approval in the task's `granted`. */
  async askForConsent(...args: Parameters<Prompts['askPerson']>): Promise<Answer | undefined> {
    const [task, source] = args;
    const answer = await this.askPerson(...args);
    if (answer?.decision === 'allow') task.saveSoon({ granted: [...(task.record.granted ?? []), source] });
    return answer;
  }

  /** Applies the policy's answer, or else opens the prompt. The prompt also opens if an approval cannot be stored. */
  private async settle(prompt: PendingPrompt, { answer, rule, reason, offer }: Verdict): Promise<void> {
    if (answer) {
      await this.close(prompt, answer, 'supervisor', { rule, reason }).catch(({ message, next }: Refusal) =>
        prompt.task.warn(`${message}. ${next}`),
      );
    }
    if (!this.pending.has(prompt) || this.open.has(prompt.id)) return;
    prompt.offer = offer;
    this.open.set(prompt.id, prompt);
    const opened = { prompt_id: prompt.id, source: prompt.source, summary: summaryOf(prompt) };
    this.database.write([savePromptOpened(prompt.task.record.id, opened)]).catch(logFailure);
    this.events.emit('prompt_opened', prompt);
  }

  /** Saves the lasting approval that the prompt offered: its exact command or host, or its patterns. */
  private allowFurther(
    caller: Caller,
    prompt: PendingPrompt,
    answer: Answer,
    { patterns_for }: Params<'answer'>,
  ): void {
    const { offer, task } = prompt;
    const next = 'Answer only this prompt.';
    if (!isPerson(caller))
      throw new Refusal('user_approval_required', 'Only the person can allow a command beyond this one prompt.', {
        next,
      });
    if (!offer || answer.decision !== 'allow')
      throw new Refusal('invalid_argument', "This answer to this prompt cannot be saved in a project's allow list.", {
        next,
      });
    const { project, always, patterns } = offer;
    if (!patterns_for) return addToProject(this.settings.path, project.path, always.list, [always.entry]);
    if (!patterns) throw new Refusal('invalid_argument', 'No pattern would allow this prompt.', { next });
    if (patterns_for === 'project') return addToProject(this.settings.path, project.path, 'rules.allow', patterns);
    this.taskRules.set(task, [...(this.taskRules.get(task) ?? []), ...patterns]);
  }

  /** Answers the other prompts that the policy now allows. Does not wait for other machines. */
  private async weighAgain({ task }: PendingPrompt): Promise<void> {
    // A prompt that the policy is still checking may have missed the new rule, so wait for it and check again.
    const looks = [...this.pending].flatMap((other) => {
      const look = async (): Promise<void> => {
        await this.weighing.get(other.task);
        if (other.offer && other.weigh && this.pending.has(other)) await this.settle(other, await other.weigh());
      };
      const looked = look().catch(logFailure);
      return other.task.machine === task.machine ? [looked] : [];
    });
    await Promise.all(looks);
  }

  private add(fields: Pick<PendingPrompt, 'task' | 'key' | 'ask' | 'source' | 'respond' | 'weigh'>): PendingPrompt {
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

  private bossMayAnswer({ source }: PendingPrompt): boolean {
    return source === 'seat' && this.settings.current().approvals === 'either';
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

  /** The open prompts of a task or of its parts, oldest first, as many as fit. */
  forBoss(taskId: string, maxBytes: number): Prompt[] {
    const all = [...this.open.values()].filter(({ task: { record } }) =>
      [record.id, record.owner?.part_of].includes(taskId),
    );
    if (all.length === 0) return [];
    const shown = all.slice(0, Math.max(1, Math.floor(maxBytes / smallestPromptBytes)));
    return shown.map((prompt) => promptForBoss(prompt, this.bossMayAnswer(prompt), maxBytes / shown.length));
  }

  async answer(caller: Caller, request: Params<'answer'>): Promise<AnswerReply> {
    const { workspaces, tasks, database } = this;
    const prefix = request.prompt_id.toLowerCase();
    const matches = [...this.open.values()].filter(({ id }) => id.startsWith(prefix));
    const prompt = matches.length > 0 ? uniqueMatch(matches, 'prompt', prefix) : undefined;
    const findClosed = async (id: string): Promise<StoredDecision> =>
      uniqueMatch(await decisionsByPrefix(database, id), 'prompt', prefix);

    const task = prompt?.task.record ?? (await tasks.find((await findClosed(prefix)).taskId));
    const promptId = prompt?.id ?? prefix;
    const command = request.decision ? `${request.decision} ${promptId}` : `answer ${promptId} TEXT`;
    await workspaces.checkMayActOn(caller, task, `seatmux ${command}`);
    checkSameTask(task, request);
    while (prompt?.storing) await prompt.storing;
    if (prompt && this.open.has(prompt.id)) {
      this.checkMayAnswer(caller, prompt, request);
      const answer = answerFrom(prompt, request);
      const reachesFurther = request.always === true || request.patterns_for !== undefined;
      if (reachesFurther) this.allowFurther(caller, prompt, answer, request);
      await this.close(prompt, answer, caller.kind, { requestId: request.request_id });
      if (reachesFurther) await this.weighAgain(prompt);
      // Do not confirm an answer while a crash could still lose it.
      await database.settled();
      return { status: 'answered', invocation_id: task.id, prompt_id: prompt.id };
    }
    const { requestId, decision } = await findClosed(promptId);
    if (requestId !== request.request_id) throw tooLate(decision);
    return { status: 'answered', invocation_id: task.id, prompt_id: decision.prompt_id };
  }

  private checkMayAnswer({ kind }: Caller, prompt: PendingPrompt, { decision }: Params<'answer'>): void {
    // A denial widens nothing, so a script may deny for the tasks that a script started.
    if (kind === 'script' && (decision !== 'deny' || prompt.task.record.spec.author !== 'script')) {
      throw new Refusal(
        'user_approval_required',
        'This command has no terminal on its stdin, so it may only deny prompts, and only those of tasks that a script started.',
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

  /**
   * An undefined `answer` withdraws the prompt. Rejects only if an approval cannot be stored; the prompt stays open.
   */
  private async close(
    prompt: PendingPrompt,
    answer: Answer | undefined,
    by: Decider,
    { requestId, rule, reason }: { requestId?: string; rule?: string; reason?: string } = {},
  ): Promise<void> {
    while (prompt.storing) await prompt.storing;
    if (!this.pending.has(prompt)) return;
    const { task, masked } = prompt;
    const decision: Decision = {
      prompt_id: prompt.id,
      ...masked,
      tool_input: masked.tool_input && abridged(masked.tool_input, storedInputLength),
      reason,
      rule: rule && abridged(task.mask(rule), 1000),
      ...(answer ? maskAnswer(answer, task) : { decision: 'withdrawn' }),
      by,
      decided_at: new Date().toISOString(),
    };
    const stored = this.database.write([saveDecision({ taskId: task.record.id, requestId, decision })]);
    if (answer?.decision !== 'allow') {
      stored.catch(logFailure);
      return this.carryOut(prompt, answer, decision);
    }
    // Nothing runs until its approval is stored.
    const granted = stored.then(() => this.carryOut(prompt, task.stop ? cancelled : answer, decision));
    prompt.storing = granted.catch(logFailure).finally(() => (prompt.storing = undefined));
    await granted.catch((error: unknown) => {
      throw writeFailed('An approval could not be stored, so nothing ran and the prompt is still open', error);
    });
  }

  private carryOut(prompt: PendingPrompt, answer: Answer | undefined, decision: Decision): void {
    const { task, masked } = prompt;
    const { by, reason, rule } = decision;
    this.pending.delete(prompt);
    task.note({ type: 'decision', summary: summaryOf(prompt), decision: decision.decision, by, reason, rule });
    if (answer?.decision === 'deny' && prompt.source === 'seat' && masked.tool_name)
      task.deniedTools.push(masked.tool_name);
    prompt.respond(answer);
    if (this.open.delete(prompt.id)) this.events.emit('prompt_closed', prompt, decision);
  }
}

function maskAnswer(answer: Answer, { mask }: LiveTask): Answer {
  if (answer.decision !== 'answer') return JSON.parse(maskedJson(answer, mask)) as Answer;
  const answers = Object.entries(answer.answers).map(
    ([question, chosen]) => [mask(question), chosen.map(mask)] as const,
  );
  return { decision: 'answer', answers: Object.fromEntries(answers) };
}

function checkSameTask({ id, owner }: TaskRecord, { invocation_id, prompt_id }: Params<'answer'>): void {
  if (invocation_id === undefined || [id, owner?.part_of].some((each) => each?.startsWith(invocation_id.toLowerCase())))
    return;
  throw new Refusal(
    'invalid_argument',
    `Prompt ${prompt_id} belongs to task ${id}, not to ${JSON.stringify(invocation_id)}.`,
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
