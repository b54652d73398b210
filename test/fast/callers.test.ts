import { expect, test } from 'vitest';
import { requests as table } from '../../src/protocol/requests.ts';
import { office, refusal } from './support/office.ts';
import type { Request } from './support/supervisor.ts';

const task = { invocation_id: 'none' };
const screen = { screen_id: 'none' };
const size = { columns: 80, rows: 24 };

/** Arguments that parse, for every request that needs some. They name nothing that exists. */
const examples: Partial<Record<Request, object>> = {
  start: { prompt: 'Work' },
  wait: { wait_seconds: 0 },
  acknowledge: { delivery: 'none', received: true },
  answer: { prompt_id: 'none' },
  cancel: { id: 'none' },
  steer: { ...task, message: 'Stop' },
  decide: { round_id: 'none-r1', decisions: {} },
  timeline: { group_id: 'none', since_round: 0 },
  worktree: { action: 'list' },
  provider_models: { provider: 'none' },
  provider_version: { provider: 'none' },
  sessions: { provider: 'none', cwd: '/', limit: 1 },
  message_seat: { ...task, message: 'Stop', when: 'now' },
  send_back: { ...task, failure: 'check' },
  rename_seat: { ...task, name: 'Name' },
  archive_seat: { ...task, archived: true },
  usage: { since: 0 },
  usage_totals: { since: 0, by: 'provider' },
  allowed_since: { since: '2030-01-01T00:00:00Z' },
  search: { query: '', limit: 1 },
  show: { id: 'none' },
  preview: { id: 'none' },
  open_boss: { provider: 'none', cwd: '/none', connecting: [], args: [] },
  hand_back: screen,
  leave_screen: screen,
  view_screen: { ...screen, size, coloured: false, back: 0 },
  type: { id: 'none', input: [] },
  team: { action: 'board', cwd: '/none' },
  pass_gate: { id: 'none', decision: 'approve' },
  shelve_node: { cwd: '/none', node: 'none', how: 'drop' },
  unmark: { cwd: '/none', node: 'none', mark: 'cost' },
  change_team: { cwd: '/none', change: { change: 'add', roles: [] } },
  ...Object.fromEntries(
    ['review', 'push', 'follow', 'unfollow', 'mark_read', 'continue_seat', 'seat_card', 'take_over'].map((name) => [
      name,
      task,
    ]),
  ),
};

const requests = Object.keys(table).filter((name) => name !== 'hello') as Request[];

test('a seat may only read', async () => {
  const { nested } = await office();
  const open = [];
  for (const name of requests)
    if ((await refusal(nested.request(name, examples[name]))) !== 'nested_dispatch') open.push(name);
  expect(open.sort().join(' ')).toBe(
    'cards cooldowns list meeting_cards members prompts read search show status try_rules',
  );
});

test.for(['boss', 'script'] as const)("a %s may not make the person's own requests", async (who) => {
  const client = (await office())[who];
  const closed = [];
  for (const name of requests.filter((each) => each !== 'stop')) {
    const code = await refusal(client.request(name, examples[name]));
    if (code === 'user_approval_required') closed.push(name);
  }
  expect(closed.sort().join(' ')).toBe(
    'archive_seat change_team continue_seat hand_back message_seat open_boss pass_gate push rename_seat send_back shelve_node take_over type unmark view_screen',
  );
});

test('only the person sees a secret in a prompt', async () => {
  const { boss, person, script, nested, agents } = await office();
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  await boss.start('Work');
  await agents.turn('Work').askToRun(`deploy ${secret}`);
  const seen = await Promise.all([boss, script, nested, person].map((client) => client.request('prompts')));
  expect(seen.map((prompts) => prompts.length === 1 && !JSON.stringify(prompts).includes(secret))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});
