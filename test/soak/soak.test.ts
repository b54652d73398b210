import { beforeAll, expect, test } from 'vitest';
import { audit } from './audit.ts';
import { soak } from './soak.ts';

const kinds = ['supervisors', 'seats', 'MCP fronts', 'control rooms'];
let run: Awaited<ReturnType<typeof soak>>;

beforeAll(async () => {
  run = await soak({
    seed: 1,
    bosses: 3,
    killMs: 1500,
    wantsMore: ({ accepted, counts, memberAnswers }) =>
      accepted.size < 200 || memberAnswers.size === 0 || kinds.some((kind) => (counts[`${kind} killed`] ?? 0) < 2),
  });
});

test('nothing is lost or done twice while supervisors, fronts, control rooms and seats are killed', () => {
  expect(audit(run.ledger, run.evidence)).toEqual([]);
  expect(run.log).toBe('');
});

const success = ({ tasks }) =>
  tasks.find(({ status, meeting, steers }) => status === 'succeeded' && !meeting && !steers);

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
  ['process is left', ({ evidence }) => evidence.processes.push('node seat.mjs')],
  ['database is damaged', ({ evidence }) => (evidence.integrity = ['row 1 missing from index'])],
])('the audit finds a planted fault: %s', ([finding, plant]) => {
  const spoilt = structuredClone(run);
  plant(spoilt);
  expect(audit(spoilt.ledger, spoilt.evidence).join('\n')).toMatch(new RegExp(finding));
});
