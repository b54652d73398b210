import { setTimeout as delay } from 'node:timers/promises';
import { newId } from '../../src/protocol/ids.ts';
import { Refusal } from '../../src/protocol/refusal.ts';
import { membersNamed } from '../support/meeting.ts';
import type { Dice } from './dice.ts';
import type { Front } from './front.ts';
import { count, type Ledger } from './ledger.ts';
import { endOf, tokenIn } from './pipeline-audit.ts';
import { plans } from './pipeline-plans.ts';

const atOnce = 3;
/** What a call may meet when it races another party, or a kill. */
const expectedRefusals = new Set([
  'already_answered',
  'not_found',
  'not_running',
  'not_yours',
  'prompt_closed',
  'provider_cooldown',
  'round_running',
  'seat_busy',
  'steer_pending',
  'supervisor_unavailable',
  'too_many_running',
  'user_approval_required',
]);

interface Parts {
  name: string;
  front: Front;
  /** Another chat's, which has no right to this one's prompts. */
  stranger: Front;
  /** Socket clients. A script has no right to any prompt. */
  person: { request };
  script: { request };
  cwd: string;
  /** The repository in which pipelines work. */
  project: string;
  /** The plans that no boss has had since the last shuffle. */
  deck: string[];
  dice: Dice;
  ledger: Ledger;
  wantsMore(): boolean;
}

/** A boss that keeps a few tasks and rounds going, and notes all that it is told. */
export class BusyBoss {
  private readonly threads: string[] = [];
  private readonly meetings: string[] = [];
  private readonly prompts = new Set<string>();
  /** A task for each worktree that it was told of, and has not yet discarded. */
  private readonly worktrees = new Set<string>();
  private briefs = 0;

  constructor(private readonly parts: Parts) {}

  async work() {
    for (let pending = 0; this.parts.wantsMore(); pending = (await this.collect()) ?? atOnce) {
      for (; pending < atOnce; pending++) await this.startAny();
    }
  }

  /** Waits until the supervisor says that nothing is left. It never asks for a result by its id. */
  async finish() {
    while ((await this.collect()) !== 0);
    await this.discardWorktrees();
  }

  private startAny() {
    const { dice } = this.parts;
    if (dice.chance(0.06)) return this.startRound();
    return dice.chance(0.08) ? this.startPipelines() : this.startTask();
  }

  private readonly token = () => `token-${this.parts.name}-${++this.briefs}`;

  /** Each brief has a token of its own, which its command notes in `ran` and its answer repeats. */
  private brief(isSlow = false) {
    const { dice } = this.parts;
    const token = this.token();
    const asks = [`[[run /bin/echo ${token} >>ran]]`, '[[ask Which? | A | B]]'];
    const middle = isSlow ? '[[sleep 400]]' : dice.pick([...asks, '[[stream 5 10]]', '[[sleep 50]]', '', '']);
    return `${middle} [[say ${token}]]`;
  }

  private async startTask() {
    const { dice, cwd, ledger, name } = this.parts;
    const meddling = dice.chance(0.12) ? dice.pick(['steer', 'cancel']) : undefined;
    const session_id = this.threads.pop();
    const seat = session_id ? { session_id } : { provider: 'scripted', cwd };
    const check = dice.chance(0.03) ? 'true' : undefined;
    const started = await this.call('start_agent', { prompt: this.brief(!!meddling), ...seat, check, queue: true });
    if (!started) return;
    const { invocation_id } = started;
    ledger.accepted.set(invocation_id, name);
    if (session_id) count(ledger, 'follow-ups');
    if (meddling === 'steer' && (await this.call('steer', { invocation_id, message: 'Be brief.' })))
      count(ledger, 'steers');
    if (meddling === 'cancel') {
      const cancelled = await this.call('cancel', { id: invocation_id });
      if (cancelled) this.noteEnd(invocation_id, cancelled.invocation);
    }
  }

  /** Deals the plans from a shuffled deck, so that a short run meets every kind too. */
  private async startPipelines() {
    const { dice, deck, project, ledger, name } = this.parts;
    if (deck.length === 0) deck.push(...dice.shuffled(Object.keys(plans)));
    const kind = deck.pop();
    count(ledger, `plans: ${kind}`);
    let after: string | undefined;
    for (const { prompt, request, expected } of plans[kind](this.token)) {
      const input = {
        prompt,
        cwd: project,
        queue: true,
        keep_going: dice.chance(0.7),
        after: after && [after],
        ...request,
      };
      const isCancelled = dice.chance(0.08);
      ledger.pipelines.set(tokenIn(prompt), { expected, after, keepsGoing: input.keep_going, isCancelled });
      after = (await this.call('start_agent', input))?.invocation_id;
      if (!after) return;
      ledger.accepted.set(after, name);
      if (!isCancelled) continue;
      await delay(dice.below(1000));
      const cancelled = await this.call('cancel', { id: after });
      if (cancelled) await this.receivePipeline(cancelled.invocation);
    }
  }

  /** Keeps the first candidate, and then discards whatever worktree the result names. Any other has leaked. */
  private async receivePipeline(result) {
    const { invocation_id, worktree, candidates = [] } = result;
    this.noteEnd(invocation_id, result);
    count(this.parts.ledger, `pipelines delivered as ${endOf(result)}`);
    const ids = candidates.map((candidate) => candidate.invocation_id);
    const kept =
      result.outcome === 'passed' && ids[0] && (await this.call('worktree', { action: 'keep', invocation_id: ids[0] }));
    for (const id of worktree ? [invocation_id] : kept ? [ids[0]] : ids) this.worktrees.add(id);
    await this.discardWorktrees();
  }

  /** A call that a kill cuts off is made again the next time. */
  private async discardWorktrees() {
    for (const invocation_id of this.worktrees) {
      const reply = await this.parts.front.call('worktree', { action: 'discard', invocation_id, force: true });
      if (reply?.error) this.noteRefusal('discard', reply.error);
      if (reply && reply.error?.code !== 'supervisor_unavailable') this.worktrees.delete(invocation_id);
    }
  }

  private async startRound() {
    const { dice, cwd, ledger, name } = this.parts;
    const group_id = this.meetings.pop();
    const members = membersNamed('a', 'b').map((member) => ({ ...member, access: 'write' }));
    const started = await this.call('run_round', {
      ...(group_id ? { group_id } : { members, cwd }),
      prompt: 'Give your view.',
      seats: ['a', 'b'],
      instructions: { a: this.brief(), b: this.brief() },
      order: dice.pick(['parallel', 'serial']),
    });
    if (started) ledger.accepted.set(started.round.round_id, name);
  }

  /** One wait. Gives how much is still pending, if the reply tells. */
  private async collect(): Promise<number | undefined> {
    const { dice, ledger } = this.parts;
    const reply = await this.call('wait', { wait_seconds: 2 });
    if (!reply) return undefined;
    for (const task of reply.updates.filter(({ reason }) => reason === 'finished')) {
      if (task.provider !== 'scripted') {
        await this.receivePipeline(task);
        continue;
      }
      this.noteEnd(task.invocation_id, task);
      if (task.status === 'succeeded' && dice.chance(0.95)) this.threads.push(task.session_id);
    }
    const turns = reply.rounds.flatMap(({ seats }) => seats);
    for (const turn of turns) if (turn.output !== undefined) ledger.memberAnswers.add(turn.invocation_id);
    for (const round of reply.rounds.filter(({ reason }) => reason === 'finished')) {
      this.noteEnd(round.round_id, round);
      if (dice.chance(0.8)) this.meetings.push(round.group_id);
    }
    for (const { invocation_id, prompts = [] } of [...reply.updates, ...turns])
      for (const prompt of prompts) await this.answer(invocation_id, prompt);
    return reply.reason === 'nothing_pending' ? 0 : Math.max(1, reply.pending_ids.length);
  }

  private noteEnd(id: string, { status, output }) {
    this.parts.ledger.ends.push({ boss: this.parts.name, id, status, output });
  }

  /** Everybody answers at once: the boss says yes, the person no, and two parties that have no say try too. */
  private async answer(invocation_id: string, { prompt_id, questions, answerable }) {
    const { dice, ledger, front, stranger, person, script } = this.parts;
    const isContested = !answerable || (!this.prompts.has(prompt_id) && dice.chance(0.4));
    this.prompts.add(prompt_id);
    const yes = questions ? { answers: { [questions[0].question]: 'A' } } : { decision: 'allow' };
    const asBoss = (through: Front, fields) =>
      this.call('answer_prompt', { invocation_id, prompt_id, ...fields }, through);
    const overSocket = (client, fields) =>
      client.request('answer', { prompt_id, request_id: newId(), ...fields }).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        this.noteRefusal('answer', error);
      });
    const attempt = async (by: string, mayAnswer: boolean, send, through, fields) => {
      if (await send(through, fields))
        ledger.answers.push({ promptId: prompt_id, by, decision: fields.decision ?? 'answer', mayAnswer });
    };
    if (isContested) {
      count(ledger, 'prompts that four parties answered');
      await Promise.all([
        attempt('stranger', false, asBoss, stranger, yes),
        attempt('script', false, overSocket, script, yes),
      ]);
    }
    await Promise.all([
      attempt('boss', answerable, asBoss, front, yes),
      isContested && delay(dice.below(8)).then(() => attempt('user', true, overSocket, person, { decision: 'deny' })),
    ]);
  }

  /** Undefined for a refusal, and for a call that the front did not live to answer. */
  private async call(tool: string, input: object, front = this.parts.front) {
    const reply = await front.call(tool, input);
    if (!reply?.error || reply.status) return reply;
    this.noteRefusal(tool, reply.error);
    return undefined;
  }

  private noteRefusal(tool: string, { code, message }) {
    if (!expectedRefusals.has(code)) this.parts.ledger.surprises.push(`${tool} was refused with ${code}: ${message}`);
  }
}
