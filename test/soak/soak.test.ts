import { beforeAll, expect, test } from 'vitest';
import { audit } from './audit.ts';
import { isHead, tokenIn } from './pipeline-audit.ts';
import { plans } from './pipeline-plans.ts';
import { soak } from './soak.ts';

const kinds = ['supervisors', 'seats', 'MCP servers', 'control rooms'];
let run: Awaited<ReturnType<typeof soak>>;

beforeAll(async () => {
  run = await soak({
    seed: 1,
    bosses: 3,
    killMs: 1500,
    wantsMore: ({ accepted, counts, memberAnswers }) =>
      accepted.size < 150 ||
      memberAnswers.size === 0 ||
      !counts['pipelines delivered as landed'] ||
      Object.keys(plans).some((plan) => !counts[`plans: ${plan}`]) ||
      kinds.some((kind) => (counts[`${kind} killed`] ?? 0) < 2),
  });
}, 900_000);

test('nothing is lost or done twice while supervisors, MCP servers, control rooms and seats are killed', () => {
  expect(audit(run.ledger, run.evidence)).toEqual([]);
  expect(run.log).toBe('');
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
  ['landed unchecked', ({ evidence }) => (evidence.project.landings[0].isChecked = false)],
  ['was not good', ({ evidence }) => (evidence.project.landings[0].texts = ['rough'])],
  ['landed twice', ({ evidence }) => evidence.project.landings.push(evidence.project.landings[0])],
  ['does not say so', ({ evidence }) => delete landed(evidence).landed],
  ['branch lacks', ({ evidence }) => (evidence.project.landings = [])],
  ['left in the repository', ({ evidence }) => evidence.project.leftovers.push('seatmux-branch')],
  ['process is left', ({ evidence }) => evidence.processes.push('node seat.mjs')],
  ['database is damaged', ({ evidence }) => (evidence.integrity = ['row 1 missing from index'])],
])('the audit finds a planted fault: %s', ([finding, plant]) => {
  const spoilt = structuredClone(run);
  plant(spoilt);
  expect(audit(spoilt.ledger, spoilt.evidence).join('\n')).toMatch(new RegExp(finding));
});
