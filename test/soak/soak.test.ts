import { beforeAll, expect, test } from 'vitest';
import { audit } from './audit.ts';
import { coverageOf } from './coverage.ts';
import { whyNoUpgrade } from './installs.ts';
import { isHead, tokenIn } from './pipeline-audit.ts';
import { plans } from './pipeline-plans.ts';
import { turnsPlayed } from './record-audit.ts';
import { soak } from './soak.ts';

const kinds = ['supervisors', 'seats', 'MCP servers', 'control rooms'];
const mustComplete = ['chain', 'fix after a check', 'fix after a review', 'rate limit'];
let run: Awaited<ReturnType<typeof soak>>;

beforeAll(async () => {
  run = await soak({
    seed: 1,
    bosses: 3,
    killMs: 1500,
    upgradeAfter: 20,
    wantsMore: ({ accepted, counts, memberAnswers }) =>
      accepted.size < 120 ||
      memberAnswers.size === 0 ||
      Object.keys(plans).some((plan) => !counts[`plans started: ${plan}`]) ||
      mustComplete.some((plan) => !counts[`plans completed: ${plan}`]) ||
      kinds.some((kind) => (counts[`${kind} killed`] ?? 0) < 2),
  });
}, 900_000);

test('nothing is lost or done twice while supervisors, MCP servers, control rooms and seats are killed', () => {
  expect(audit(run.ledger, run.evidence)).toEqual([]);
  expect(run.log).toBe('');
});

test.for([
  'landings after a dependency',
  'landings after a failed check',
  'landings after a failed review',
  'waits for a rate limit',
  'commits by seats',
])('the soak exercises %s', (what) => {
  expect(coverageOf(run.ledger, run.evidence)[what]).toBeGreaterThan(0);
});

test('the soak upgrades the release while tasks run, and the old supervisor then exits', ({ skip }) => {
  if (whyNoUpgrade) {
    console.warn(whyNoUpgrade);
    skip(whyNoUpgrade);
  }
  expect(coverageOf(run.ledger, run.evidence)['tasks unfinished at the upgrade']).toBeGreaterThan(0);
  expect(run.ledger.upgrade.oldSupervisor).toBe('exited');
});

const success = ({ tasks }) =>
  tasks.find(
    ({ status, meeting, steers, provider }) => status === 'succeeded' && !meeting && !steers && provider === 'scripted',
  );
const landed = ({ tasks }) => tasks.find((task) => isHead(task) && task.landed);
const lastPart = (evidence) => evidence.tasks.findLast(({ part_of }) => part_of === landed(evidence).id);
const planOf = ({ ledger, evidence }) => ledger.pipelines.get(tokenIn(landed(evidence).brief));

/** Makes the pipeline that landed depend on a copy of itself, which ended at another time or in another way. */
function plantDependency(spoilt, end) {
  spoilt.evidence.tasks.push({ ...landed(spoilt.evidence), id: 'dependency', ...end });
  planOf(spoilt).after = 'dependency';
}

const turnOf = ({ ledger, evidence }, isWanted) => turnsPlayed(ledger, evidence).findLast(isWanted);
const plainTurn = (spoilt) => turnOf(spoilt, ({ task }) => task === success(spoilt.evidence));
const lastCheck = ({ record }) => record.findLast(({ type }) => type === 'check');

/** Gives a task that succeeded another status, with no kill or cancel in the whole run. */
function plantEnd({ ledger, evidence }, status) {
  ledger.disruptions = ledger.disruptions.filter(({ kind }) => kind === 'steer');
  evidence.tasks = [{ ...success(evidence), status, error: { message: 'Planted.' } }];
}

/** Makes a crash interrupt a task and lose its answer and usage. The crash's window opens `ms` after the reply. */
function plantCrash(spoilt, ms: number) {
  const { task, turn } = plainTurn(spoilt);
  Object.assign(task, { id: 'crashed', status: 'interrupted', answer: null, usage: undefined });
  turn.repliedAt ??= task.ended_at;
  const others = spoilt.ledger.disruptions.filter(({ from, to }) => from > task.ended_at || to < task.created_at);
  const crash = { kind: 'supervisors', from: task.ended_at, to: task.ended_at, storedUntil: turn.repliedAt + ms };
  spoilt.ledger.disruptions = [...others, crash];
}

/** Repeats a finished turn in the record only, so that seatmux's own history shows nothing. */
function plantRepeat(spoilt, isWanted) {
  const { turn } = turnOf(spoilt, ({ task }) => task.status === 'succeeded' && !task.steers && isWanted(task));
  spoilt.evidence.record.push(turn);
  spoilt.ledger.disruptions = [];
}

function plantCommit({ evidence }, token: string) {
  evidence.record.push({ type: 'commit', token, commit: 'planted' });
}

test('the audit accepts the loss of a reply that came in the window before a crash', () => {
  const spoilt = structuredClone(run);
  plantCrash(spoilt, 0);
  expect(audit(spoilt.ledger, spoilt.evidence).join('\n')).not.toMatch(/crashed (lost|has the usage|ended as)/);
});

test.for([
  ['is not in history', ({ evidence }) => (evidence.tasks = [])],
  ['has no end', ({ evidence }) => delete success(evidence).ended_at],
  ['has 2 ends', ({ evidence }) => success(evidence).ends++],
  ['stored with another end', ({ evidence }) => (success(evidence).status = 'interrupted')],
  ["another's answer", ({ evidence }) => (success(evidence).answer = 'token-other-1')],
  ['made two tasks', ({ evidence }) => evidence.tasks.push(success(evidence))],
  ['entered twice', ({ evidence }) => evidence.entries.push(...evidence.entries)],
  ['The result of \\S+ never reached', ({ ledger }) => (ledger.ends = [])],
  ['The answer \\S+ never reached', ({ ledger }) => ledger.memberAnswers.clear()],
  ['went to another', ({ ledger }) => (ledger.ends[0].boss = 'another')],
  ['answered twice', ({ ledger }) => ledger.answers.push(ledger.answers[0])],
  ['wrong party', ({ ledger }) => (ledger.answers[0].mayAnswer = false)],
  ['ran twice', ({ evidence }) => evidence.ran.push(evidence.ran[0])],
  ['has no yes', ({ evidence }) => (evidence.decisions = [])],
  ['delivered by itself', ({ ledger, evidence }) => ledger.ends.push({ id: lastPart(evidence).id })],
  ['dependency did not end well', (spoilt) => plantDependency(spoilt, { status: 'failed', landed: undefined })],
  ['before its dependency', (spoilt) => plantDependency(spoilt, { ended_at: Infinity })],
  [
    'was to keep going',
    (spoilt) => {
      planOf(spoilt).keepsGoing = true;
      landed(spoilt.evidence).status = 'interrupted';
    },
  ],
  [
    'not as planned',
    (spoilt) => {
      Object.assign(planOf(spoilt), { expected: 'review_failed', isCancelled: false });
      spoilt.evidence.tasks = spoilt.evidence.tasks.filter(({ status }) => status === 'succeeded');
    },
  ],
  [
    'repeated a finished step',
    ({ evidence }) => evidence.tasks.push(...Array(2).fill({ ...lastPart(evidence), status: 'succeeded' })),
  ],
  ['landed unchecked', ({ evidence }) => (evidence.record = evidence.record.filter(({ type }) => type !== 'check'))],
  ['was not good', ({ evidence }) => (evidence.project.landings[0].texts = ['rough'])],
  ['landed twice', ({ evidence }) => evidence.project.landings.push(evidence.project.landings[0])],
  ['does not say so', ({ evidence }) => delete landed(evidence).landed],
  ['branch lacks', ({ evidence }) => (evidence.project.landings = [])],
  ['left in the repository', ({ evidence }) => evidence.project.leftovers.push('seatmux-branch')],
  ['ended as interrupted, and nothing explains', (spoilt) => plantEnd(spoilt, 'interrupted')],
  ['ended as failed, and nothing explains', (spoilt) => plantEnd(spoilt, 'failed')],
  ['ended as cancelled, and nothing explains', (spoilt) => plantEnd(spoilt, 'cancelled')],
  ['ended as blocked, and nothing explains', (spoilt) => plantEnd(spoilt, 'blocked')],
  [
    'nothing explains that: Planted',
    (spoilt) => {
      plantEnd(spoilt, 'interrupted');
      const [{ created_at, ended_at }] = spoilt.evidence.tasks;
      const killAt = (kind, at) => ({ kind, from: at, to: at, storedUntil: 0 });
      const near = [killAt('supervisors', created_at - 1), killAt('supervisors', ended_at + 1)];
      spoilt.ledger.disruptions.push(...near, killAt('MCP servers', ended_at));
    },
  ],
  ['belongs to no task', (spoilt) => (plainTurn(spoilt).turn.seat = 'unknown')],
  ['crashed lost the answer', (spoilt) => plantCrash(spoilt, 1)],
  ['crashed has the usage nothing', (spoilt) => plantCrash(spoilt, 1)],
  ['seat did not give', (spoilt) => (plainTurn(spoilt).turn.answer += ' and more')],
  ['changed on the way', ({ ledger }) => ledger.memberAnswers.forEach((_, id, all) => all.set(id, 'Planted'))],
  ['lacks the answer of its last work', ({ evidence }) => (landed(evidence).answer = 'Planted')],
  ['\\$9.00, and its seat reported', ({ evidence }) => (success(evidence).usage.cost_usd = 9)],
  [
    'usage nothing, and its seat reported',
    ({ evidence }) => delete evidence.tasks.find(({ meeting, status }) => meeting && status === 'succeeded').usage,
  ],
  ['its parts add up to', ({ evidence }) => landed(evidence).usage.input_tokens++],
  ['delivered with the usage', ({ ledger }) => delete ledger.ends.find(({ usage }) => usage).usage],
  ['usage report has', ({ ledger }) => ledger.usageTotals[0].output_tokens++],
  ...Object.entries({
    task: ({ meeting, part_of }) => !meeting && !part_of,
    "member's turn": ({ meeting }) => meeting,
    work: ({ part_of, step }) => part_of && step === 'work',
    review: ({ part_of, step }) => part_of && step === 'review',
  }).map(([kind, isWanted]) => [`finished the same ${kind} twice`, (spoilt) => plantRepeat(spoilt, isWanted)]),
  ['ran twice on the same work', ({ evidence }) => evidence.record.push({ ...lastCheck(evidence) })],
  ['checked again after it had landed', ({ evidence }) => (lastCheck(evidence).hasLanded = true)],
  ['waited only', ({ evidence }) => evidence.record.forEach((turn) => turn.failure && (turn.failedAt += 600_000))],
  ["landed without its seat's commit", (spoilt) => plantCommit(spoilt, tokenIn(landed(spoilt.evidence).brief))],
  ["lost its seat's commit", (spoilt) => plantCommit(spoilt, 'token-unlanded-1')],
  ['dropped from the branch', ({ evidence }) => evidence.project.tips.push('planted')],
  ['told of a commit', ({ ledger }) => (ledger.ends[0].landed = 'planted')],
  ['old supervisor did not exit', ({ ledger }) => (ledger.upgrade = { oldSupervisor: 'stayed' })],
  ['process is left', ({ evidence }) => evidence.processes.push('node seat.mjs')],
  ['database is damaged', ({ evidence }) => (evidence.integrity = ['row 1 missing from index'])],
])('the audit finds a planted fault: %s', ([finding, plant]) => {
  const spoilt = structuredClone(run);
  plant(spoilt);
  expect(audit(spoilt.ledger, spoilt.evidence).join('\n')).toMatch(new RegExp(finding));
});
