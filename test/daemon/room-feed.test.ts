import { expect, test } from 'vitest';
import { farOffice, unasked } from '../machines/far-office.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { socketClient } from '../support/socket-client.ts';

spawnMcpServers();

async function openRoom(env) {
  const client = socketClient(env, { caller: { kind: 'user' } });
  const cards = new Map();
  client.on('room', ({ tasks }) => tasks.forEach((task) => cards.set(task.invocation_id, task)));
  await client.request('watch', {});
  return { close: () => client.close(), card: ({ invocation_id }) => cards.get(invocation_id) };
}

test('work on another machine is looked at over an open link, and no link is opened for it', async () => {
  const { boss, there, sshd, script, env } = await farOffice('ssh', { settings: unasked });
  const task = await boss.run('[[write a.txt far]]', { ...there, worktree: true });
  const first = await openRoom(env);
  await expect.poll(() => first.card(task)?.work).toMatchObject({ state: 'unmerged', lines_added: 1 });
  first.close();

  await script(['stop']);
  const second = await openRoom(env);
  await expect.poll(() => second.card(task)?.work).toMatchObject({ state: 'unknown' });
  expect(sshd.logins()).toBe(1);
  await boss.call('worktree', { action: 'list' });
  await expect.poll(() => second.card(task)?.work).toMatchObject({ state: 'unmerged' });
});

test.for(['claude', 'codex'])('the room hears which command real %s runs', async (provider) => {
  const { boss, env } = await office();
  const room = await openRoom(env);
  const task = await boss.start('[[run tail -f /dev/null]]', { provider });
  await expect.poll(() => room.card(task)?.doing).toMatchObject({ kind: 'running', subject: 'tail -f /dev/null' });
});

test('status counts unread failures and results, also once the supervisor has gone', async () => {
  const { boss, script, json } = await office();
  for (const brief of ['[[say One.]]', '[[say Two.]]', '[[fail 500]]']) await boss.run(brief);
  expect((await script(['status', '--tmux'])).stdout).toBe('✗1 ✓2');
  await script(['stop']);
  expect((await script(['status', '--tmux'])).stdout).toBe('✗1 ✓2');
  expect((await script(['status'])).stdout).toMatch(
    /^No supervisor.*\nUnread in the control room: 1 failure and 2 results\.$/,
  );
  expect(await json('status')).toMatchObject({ supervisor: null, unread_failures: 1, unread_results: 2 });
});
