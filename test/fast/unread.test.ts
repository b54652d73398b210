import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readUnread } from '../../src/settings/unread-file.ts';
import { saveTask } from '../../src/store/tasks.ts';
import type { Supervisor } from '../../src/daemon/supervisor.ts';
import { minutes, office, seconds } from './support/office.ts';
import { watching } from './support/watcher.ts';

async function counting() {
  let supervisor: Supervisor;
  const opened = await office({ tier: 'full' }, (started) => (supervisor = started));
  const { person } = opened;
  return {
    ...opened,
    counts: async () => {
      const { unread_failures, unread_results } = await person.request('status');
      return `✗${unread_failures} ✓${unread_results}`;
    },
    read: ({ invocation_id }: { invocation_id?: string }) => person.request('mark_read', { invocation_id }),
    /** Stores copies of an ended task, each on a seat of its own, for the next supervisor to find. */
    async copy({ invocation_id }: { invocation_id: string }, count: number, unread: boolean) {
      const task = await supervisor.tasks.find(invocation_id);
      const ids = Array.from({ length: count }, (_, index) => `copy${index}`);
      const own = { unread, session_id: undefined, created_at: Date.now() };
      await supervisor.database.write(ids.map((id) => saveTask({ ...task, ...own, id, request_id: id, seat_id: id })));
      await opened.crash();
    },
  };
}

test('a seat counts by its last task, until that is read, archived or followed', async () => {
  const { boss, person, agents, counts, read } = await counting();
  const [first, second] = [await boss.run('First'), await boss.run('Second')];
  await boss.cancel(await boss.start('Cut short'));
  const failed = await boss.start('Fails');
  await agents.turn('Fails').fail();
  expect(await counts()).toBe('✗1 ✓2');
  await read(first);
  await person.request('archive_seat', { invocation_id: failed.invocation_id, archived: true });
  expect(await counts()).toBe('✗0 ✓1');
  await boss.start('Again', { session_id: second.session_id });
  expect(await counts()).toBe('✗0 ✓0');
  await agents.turn('Again').end();
  expect(await counts()).toBe('✗0 ✓1');
});

test('a pipeline counts once, when it has ended, and a follow-up takes its place', async () => {
  const { boss, agents, step, counts, crash } = await counting();
  const head = await boss.start('Fix it', { check: 'make', attempts: 2 });
  await agents.of('ann').end();
  await step('make').end(1);
  expect(await counts()).toBe('✗0 ✓0');
  await agents.of('ann').end();
  await step('make').end(0);
  expect(await counts()).toBe('✗0 ✓1');
  await crash();
  expect(await counts()).toBe('✗0 ✓1');
  await boss.start('More', { session_id: (await boss.look(head)).session_id });
  expect(await counts()).toBe('✗0 ✓0');
});

test('a landing counts with its work, and is read with it', async () => {
  const { boss, agents, step, useGit, counts, read } = await counting();
  useGit();
  const task = await boss.start('Write it', { worktree: true });
  agents.turn('Write it').write('a.txt');
  await agents.turn('Write it').end();
  const land = () => boss.request('worktree', { action: 'land', invocation_id: task.invocation_id, check: 'make' });
  await land();
  await step('make').end(1);
  expect(await counts()).toBe('✗1 ✓0');
  await land();
  await step('make').end(0);
  expect(await counts()).toBe('✗0 ✓1');
  await read(task);
  expect(await counts()).toBe('✗0 ✓0');
});

test('a meeting counts once, as a failure if any member failed', async () => {
  const { boss, agents, project, counts } = await counting();
  const members = ['ann', 'bob', 'cat'].map((id) => ({ id, provider: id }));
  await boss.request('round', {
    members,
    cwd: project,
    prompt: 'Topic',
    seats: ['ann', 'bob', 'cat'],
    order: 'parallel',
  });
  await agents.of('ann').end();
  await agents.of('cat').end();
  expect(await counts()).toBe('✗0 ✓1');
  await agents.of('bob').fail();
  expect(await counts()).toBe('✗1 ✓0');
});

test('the counts outlast a supervisor that exits or is killed, but not the history', async () => {
  const { boss, person, home, pass, crash, read } = await counting();
  const task = await boss.run('Done');
  await pass(2 * seconds);
  expect(readUnread(home)).toEqual({ unread_failures: 0, unread_results: 1 });
  await boss.start('Interrupted');
  await crash();
  await read(task);
  await person.request('stop');
  await pass(minutes);
  expect(readUnread(home)).toEqual({ unread_failures: 1, unread_results: 0 });
  rmSync(home.database);
  expect(readUnread(home)).toEqual({ unread_failures: 0, unread_results: 0 });
});

test('the snapshot has old work that is unread or has a worktree, with its head, candidates and landing', async () => {
  const { boss, person, agents, step, useGit, read, copy } = await counting();
  useGit();
  const [unread, done] = [await boss.run('Unread'), await boss.run('Read')];
  const contest = await boss.start('Contest', { provider: undefined, best_of: ['ann', 'bob'] });
  for (const turn of agents.working) await turn.end();
  const work = await boss.start('Write it', { worktree: true });
  agents.turn('Write it').write('a.txt');
  await agents.turn('Write it').end();
  await boss.request('worktree', { action: 'land', invocation_id: work.invocation_id, check: 'make' });
  await step('make').end(1);
  for (const each of [done, contest, work]) await read(each);
  await copy(done, 100, false);

  const old = (await watching(person)).updates()[0]!.tasks.filter(({ seat_id }) => !seat_id.startsWith('copy'));
  const kinds = old.map(({ title, pipeline, part_of, landing }) =>
    [title, pipeline && 'head', part_of?.step, landing && 'landing'].filter(Boolean).join(' '),
  );
  expect(kinds.sort()).toEqual([
    'Contest head',
    'Contest work',
    'Contest work',
    'Unread',
    'Write it',
    'Write it landing',
  ]);
  expect(old).toContainEqual(expect.objectContaining({ invocation_id: unread.invocation_id, unread: true }));
});

test('of very much unread work, the snapshot has the failures first', async () => {
  const { boss, person, agents, copy, counts } = await counting();
  const failed = await boss.start('Fails');
  await agents.turn('Fails').fail();
  await copy(await boss.run('Fine'), 400, true);
  const room = await watching(person);
  expect([room.cards().length, room.card(failed).outcome]).toEqual([200, 'failed']);
  expect(await counts()).toBe('✗1 ✓401');
});
