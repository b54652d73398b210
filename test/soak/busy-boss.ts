import { setTimeout as delay } from 'node:timers/promises';
import { newId } from '../../src/protocol/ids.ts';
import { Refusal } from '../../src/protocol/refusal.ts';
import { membersNamed } from '../support/meeting.ts';
import type { Sandbox } from '../support/sandbox.ts';
import type { Dice } from './dice.ts';
import type { Heartbeat } from './heartbeat.ts';
import { count, type Ledger } from './ledger.ts';
import type { McpServer } from './mcp-server.ts';
import { endOf, tokenIn } from './pipeline-audit.ts';
import { plans } from './pipeline-plans.ts';
import { commitsOnBranches } from './pipeline-project.ts';
import { isSwitching, releaseExitError, type Upgrade } from './upgrade.ts';

const atOnce = 3;
const pipelinesInDeck = Object.values(plans).flatMap((plan) => plan(() => '')).length;
/** The refusals that a call may get when it races with another caller or with a kill. */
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
  server: McpServer;
  /** Another boss's MCP server, which may not answer this boss's prompts. */
  stranger: McpServer;
  /** Clients of the supervisor's socket. A script may not answer any prompt. */
  person: { request };
  script: { request };
  cwd: string;
  /** Its `project` is the repository in which pipelines work. */
  box: Sandbox;
  /** The names of the plans to start next. All bosses share this list. */
  deck: string[];
  dice: Dice;
  ledger: Ledger;
  heartbeat: Heartbeat;
  /** Undefined if the soak began on the current code. */
  upgrade?: Upgrade;
  wantsMore(): boolean;
}

/** A boss that keeps a few tasks and rounds going, and writes every reply into the ledger. */
export class BusyBoss {
  private readonly threads: string[] = [];
  private readonly meetings: string[] = [];
  private readonly prompts = new Set<string>();
  /** One task id for each worktree that a result named, and that the boss has not discarded yet. */
  private readonly worktrees = new Set<string>();
  /** Each unfinished chain's plan and expected end, by the id of the chain's last pipeline. */
  private readonly chains = new Map<string, { kind: string; expected: string }>();
  private briefs = 0;

  constructor(private readonly parts: Parts) {}

  async work() {
    const { ledger, upgrade, wantsMore } = this.parts;
    // The old supervisor exits only when it has no task, so start nothing until the new supervisor runs.
    for (let pending = 0; wantsMore(); pending = (await this.collect()) ?? atOnce) {
      if (pending === 0 && isSwitching(ledger)) await upgrade.switching;
      for (; pending < atOnce && !isSwitching(ledger); pending++) await this.startAny();
    }
  }

  /** Collects results until none is pending. The boss names no ids, so the inbox alone has to deliver every result. */
  async finish() {
    while ((await this.collect()) !== 0);
    await this.discardWorktrees();
  }

  private startAny() {
    const { dice, upgrade, server, ledger } = this.parts;
    if (dice.chance(0.06)) return this.startRound();
    const knowsPipelines = !upgrade || server.startedAt > ledger.upgrade?.installedAt;
    // The first deck of plans is started quickly, so that a short run has time to complete it.
    const share = ledger.pipelines.size < pipelinesInDeck ? 0.3 : 0.08;
    return dice.chance(share) && knowsPipelines ? this.startPipelines() : this.startTask();
  }

  private readonly token = () => `token-${this.parts.name}-${++this.briefs}`;

  /** Each brief has a unique token. The seat's answer repeats the token, and its command adds it to the file `ran`. */
  private brief(isSlow = false) {
    const { dice } = this.parts;
    const token = this.token();
    const asks = [`[[run /bin/echo ${token} >>ran]]`, '[[ask Which? | A | B]]'];
    const middle = isSlow ? '[[sleep 400]]' : dice.pick([...asks, '[[stream 5 10]]', '[[sleep 50]]', '', '']);
    return `${middle} [[say ${token}]]`;
  }

  private async startTask() {
    const { dice, cwd, ledger, name } = this.parts;
    const meddling = dice.chance(0.12) ? dice.pick(['steer', 'cancel'] as const) : undefined;
    const session_id = this.threads.pop();
    const seat = session_id ? { session_id } : { provider: 'scripted', cwd };
    const check = dice.chance(0.03) ? 'true' : undefined;
    const started = await this.call('start_agent', { prompt: this.brief(!!meddling), ...seat, check, queue: true });
    if (!started) return;
    const { invocation_id } = started;
    ledger.accepted.set(invocation_id, name);
    if (session_id) count(ledger, 'follow-ups');
    if (meddling) this.noteDisruption(meddling, invocation_id);
    if (meddling === 'steer' && (await this.call('steer', { invocation_id, message: 'Be brief.' })))
      count(ledger, 'steers');
    if (meddling === 'cancel') {
      const cancelled = await this.call('cancel', { id: invocation_id });
      if (cancelled) this.noteEnd(invocation_id, cancelled.invocation);
    }
  }

  /** Takes the plans from a shuffled deck, so that even a short run starts every plan. */
  private async startPipelines() {
    const { dice, deck, box, ledger, name } = this.parts;
    if (deck.length === 0) deck.push(...dice.shuffled(Object.keys(plans)));
    const kind = deck.pop();
    count(ledger, `plans started: ${kind}`);
    let after: string | undefined;
    const chain = plans[kind](this.token);
    for (const [index, { prompt, request, expected }] of chain.entries()) {
      const input = {
        prompt,
        cwd: box.project,
        queue: true,
        keep_going: dice.chance(0.7),
        after: after && [after],
        ...request,
      };
      const isCancelled = dice.chance(0.08);
      ledger.pipelines.set(tokenIn(prompt), { expected, after, keepsGoing: input.keep_going, isCancelled });
      after = (await this.call('start_agent', input))?.invocation_id;
      if (!after) return void deck.push(kind);
      ledger.accepted.set(after, name);
      if (index === chain.length - 1) this.chains.set(after, { kind, expected });
      if (!isCancelled) continue;
      await delay(dice.below(1000));
      this.noteDisruption('cancel', after);
      const cancelled = await this.call('cancel', { id: after });
      if (cancelled) await this.receivePipeline(cancelled.invocation);
    }
  }

  /** Keeps the first candidate of a best-of, then discards the worktrees that the result names. Any other is a leak. */
  private async receivePipeline(result) {
    const { invocation_id, worktree, candidates = [] } = result;
    this.noteEnd(invocation_id, result);
    const { ledger, box } = this.parts;
    count(ledger, `pipelines delivered as ${endOf(result)}`);
    this.noteChainEnd(result);
    if (worktree) for (const commit of commitsOnBranches(box)) ledger.keptCommits.add(commit);
    const ids = candidates.map((candidate) => candidate.invocation_id);
    const kept =
      result.outcome === 'passed' && ids[0] && (await this.call('worktree', { action: 'keep', invocation_id: ids[0] }));
    for (const id of worktree ? [invocation_id] : kept ? [ids[0]] : ids) this.worktrees.add(id);
    await this.discardWorktrees();
  }

  /** If a kill or a cancel has spoilt a plan that has never been completed, that plan is started again next. */
  private noteChainEnd(result) {
    const { ledger, deck } = this.parts;
    const chain = this.chains.get(result.invocation_id);
    if (!this.chains.delete(result.invocation_id)) return;
    const completed = `plans completed: ${chain.kind}`;
    if (endOf(result) === chain.expected) count(ledger, completed);
    else if (!ledger.counts[completed]) deck.push(chain.kind);
  }

  /** If a kill interrupts a discard, the worktree stays in the set and is discarded on the next call. */
  private async discardWorktrees() {
    for (const invocation_id of this.worktrees) {
      const reply = await this.parts.server.call('worktree', { action: 'discard', invocation_id, force: true });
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

  /** Calls `wait` once. Returns the number of pending tasks and rounds, or undefined if the call failed. */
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
    for (const turn of turns) if (turn.output !== undefined) ledger.memberAnswers.set(turn.invocation_id, turn.output);
    for (const round of reply.rounds.filter(({ reason }) => reason === 'finished')) {
      this.noteEnd(round.round_id, round);
      if (dice.chance(0.8)) this.meetings.push(round.group_id);
    }
    for (const { invocation_id, prompts = [] } of [...reply.updates, ...turns])
      for (const prompt of prompts) await this.answer(invocation_id, prompt);
    return reply.reason === 'nothing_pending' ? 0 : Math.max(1, reply.pending_ids.length);
  }

  private noteEnd(id: string, { status, output, usage, landed }) {
    this.parts.ledger.ends.push({ boss: this.parts.name, id, status, output, usage, landed: landed?.commit });
  }

  private noteDisruption(kind: 'cancel' | 'steer', target: string) {
    const { ledger, heartbeat } = this.parts;
    ledger.disruptions.push({ kind, target, from: Date.now(), storedUntil: heartbeat.storedUntil });
  }

  /** The boss allows each prompt. For some prompts, another boss and a script try first, and the person races to deny. */
  private async answer(invocation_id: string, { prompt_id, questions, answerable }) {
    const { dice, ledger, server, stranger, person, script, upgrade } = this.parts;
    await upgrade?.installIfDue();
    const isContested = !answerable || (!this.prompts.has(prompt_id) && dice.chance(0.4));
    this.prompts.add(prompt_id);
    const yes = questions ? { answers: { [questions[0].question]: 'A' } } : { decision: 'allow' };
    const asBoss = (through: McpServer, fields) =>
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
      attempt('boss', answerable, asBoss, server, yes),
      isContested && delay(dice.below(8)).then(() => attempt('user', true, overSocket, person, { decision: 'deny' })),
    ]);
  }

  /** Returns undefined if the call is refused, or if the MCP server dies before it replies. */
  private async call(tool: string, input: object, server = this.parts.server) {
    const reply = await server.call(tool, input);
    if (!reply?.error || reply.status) return reply;
    this.noteRefusal(tool, reply.error);
    return undefined;
  }

  private noteRefusal(tool: string, { code, message }) {
    const { ledger } = this.parts;
    if (isSwitching(ledger) && releaseExitError.test(message)) return;
    if (!expectedRefusals.has(code)) ledger.surprises.push(`${tool} was refused with ${code}: ${message}`);
  }
}
