import { expect, test } from 'vitest';
import { bossInstructions } from '../../src/mcp/instructions.ts';
import { afterWait, afterWorktree, nextBytes } from '../../src/mcp/next-step.ts';
import { newId } from '../../src/protocol/ids.ts';
import { notReviewed } from '../../src/protocol/task.ts';
import { settingsSchema } from '../../src/settings/schema.ts';
import { jsonBytes } from '../../src/text/bytes.ts';

const ended = { status: 'succeeded', reason: 'finished', session_id: 'thread' };
const nextAfter = (tasks, more = {}) =>
  afterWait({ updates: tasks.map((task) => ({ ...ended, ...task })), rounds: [], all_finished: true, ...more });

const results = [
  [{ outcome: 'review_failed', review: { verdict: 'fail' } }, /failed its review.*Do not land it/],
  [{ outcome: 'review_failed', review: { verdict: 'unclear' } }, /no verdict, which is not a pass/],
  [
    { status: 'blocked', error: { code: 'billing_error', message: `${notReviewed} No credit.` } },
    /use another reviewer/,
  ],
  [{ outcome: 'passed', review: { verdict: 'pass' }, landed: {} }, /^Work has landed\. Check/],
  [{ outcome: 'unchecked', landed: {} }, /landed unchecked/],
  [{ status: 'failed', error: { code: 'merge_conflict', message: '' } }, /landing had conflicts/],
  [{ status: 'failed', error: { code: 'check_failed', message: '' } }, /merged result failed its check/],
  [{ status: 'failed', error: { code: 'hook_refused', message: '' } }, /hook refused/],
  [{ status: 'cancelled', error: { code: 'dependency_failed', message: '' } }, /never started/],
  [{ status: 'cancelled', error: { code: 'limit_reached', message: '' } }, /its work is kept/],
  [{ candidates: [], session_id: undefined }, /keep the best and land it.*stays until you discard it/],
  [{ status: 'queued', reason: 'wait_elapsed', waiting: { on: 'quota' } }, /will resume automatically/],
];

test.each(results)('a boss is told what to do about %j', (task, advice) => {
  expect(nextAfter([task])).toMatch(advice);
});

test('a boss that keeps a candidate is told to land it', () => {
  expect(afterWorktree({ status: 'kept', discarded: [] })).toMatch(/Land this one/);
});

test("next fits its room whatever the news, and keeps the person's word and what to call", () => {
  const cut = { output_truncated: true, message_id: `answer-${newId()}`, next_offset: 16_000_000 };
  const next = nextAfter([...results.map(([task]) => task), cut, { cancelled_by: 'user', outcome: 'check_failed' }]);
  expect(jsonBytes({ next })).toBeLessThanOrEqual(nextBytes);
  expect(next).toMatch(/^The person cancelled.*More follows.*start_agent with session_id\.$/);
});

test('Claude Code reads all of the instructions, with the longest rule that the settings take', () => {
  const settings = settingsSchema.parse({ orchestration: 'custom', orchestration_rule: 'x'.repeat(500) });
  expect(bossInstructions(settings).length).toBeLessThanOrEqual(2048);
});
