import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Database } from '../../src/store/sqlite.ts';
import { shellOf } from '../git/shell.ts';
import { office } from '../support/office.ts';

/** Asks for a task while the database takes no new one. */
async function failToStore({ boss, seatmuxHome }, more) {
  await boss.call('list');
  const database = await Database.open(join(seatmuxHome, 'seatmux.db'));
  await database.writeScript(
    "CREATE TRIGGER full BEFORE INSERT ON tasks BEGIN SELECT RAISE(FAIL, 'disk is full'); END",
  );
  expect((await boss.refusal('start_agent', boss.task('x', more))).code).toBe('state_write_failed');
  await database.writeScript('DROP TRIGGER full');
  await database.close();
}

test('a task is run and checked in a worktree, read, merged and discarded from the shell', async () => {
  const opened = await office();
  const { script, json } = opened;
  const sh = shellOf(opened);
  expect((await script(['worktrees'])).stdout).toBe('There are no worktrees.');
  const run = await script(['run', 'scripted', '[[write a.txt hello]]', '--worktree', '--check', 'cat a.txt; false']);
  const [{ invocation_id: id, path }] = await json('worktrees');
  expect(run.stderr).toContain(`check: cat a.txt; false (exit 1)\n  hello\nworktree: ${path} (seatmux diff ${id})`);
  expect((await script(['worktrees'])).stdout).toMatch(new RegExp(`${id} +unmerged +1 `));
  expect((await script(['diff', id])).stdout).toContain('+++ b/a.txt\n@@ -0,0 +1 @@\n+hello');

  await sh('echo mine >a.txt');
  expect(await script(['merge', id])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('a.txt') });
  await sh('rm a.txt');
  expect((await script(['merge', id])).stdout).toMatch(/^Merged into main as \w{12}\.\n {2}a.txt \+1 -0$/);
  expect(await sh('cat a.txt')).toBe('hello');
  expect((await script(['merge', id])).stdout).toBe('There is nothing to merge into main.');
  expect((await script(['discard', id])).stdout).toContain(`Removed ${path}`);
});

test('clean-up keeps all unmerged work and says so, and only a forced discard deletes it', async () => {
  const opened = await office({ providers: { scripted: { tier: 'full' } }, keep_warm_seconds: 0 });
  const { boss, script } = opened;
  const sh = shellOf(opened);
  const inWorktree = (command) => boss.run(`[[run ${command}]]`, { worktree: true });
  const commit = 'touch committed; git add .; git commit -qm work';
  const busy = await inWorktree(`${commit}; echo edit >>README.md; touch untracked`);
  const [empty, deleted] = [await inWorktree('true'), await inWorktree(commit)];
  await sh(`rm -rf "${deleted.cwd}"`);
  await script(['stop']);

  expect((await script(['prune', '--days', '1'])).stdout).toContain('No worktree can be removed');
  expect((await script(['prune', '--dry-run'])).stdout).toContain(`Would remove ${empty.cwd}`);
  expect(existsSync(empty.cwd)).toBe(true);
  expect((await script(['prune'])).stdout.split('\n')).toEqual([
    `Removed ${empty.cwd}`,
    `Kept ${busy.cwd} (task ${busy.invocation_id}). The worktree holds unmerged work: 3 changed files and 1 commit.`,
    `Kept ${deleted.cwd} (task ${deleted.invocation_id}). The worktree holds unmerged work: 1 commit.`,
  ]);
  expect((await script(['discard', busy.invocation_id])).exitCode).toBe(1);
  expect(await sh('git log -1 --format=%s; git status --porcelain', busy.cwd)).toBe('work\n M README.md\n?? untracked');

  for (const { invocation_id } of [busy, deleted]) await script(['discard', invocation_id, '--force']);
  expect([existsSync(busy.cwd), await sh('git branch; git worktree list | wc -l | xargs')]).toEqual([
    false,
    '* main\n1',
  ]);
});

test("a seat's file names and lines cannot drive the terminal", async () => {
  const opened = await office();
  const { boss, person, script } = opened;
  const { invocation_id, cwd } = await boss.run('x', { worktree: true });
  await shellOf(opened)(String.raw`printf 'shown\033[2K\rover\n' >"$(printf 'a\033[2Kb')"`, cwd);
  await person(['diff', invocation_id]).shows(/\+shown[^]*over/);
  expect((await script(['merge', invocation_id])).stdout).toMatch(/^Merged[^\u001b]*b \+1 -0$/);
});

test('a task that could not be stored leaves no worktree to list or to prune', async () => {
  const opened = await office();
  const { script, json } = opened;
  await failToStore(opened, { worktree: true });

  const { stderr, exitCode } = await script(['prune']);
  expect({ stderr, exitCode }).toEqual({ stderr: '', exitCode: 0 });
  expect(await json('worktrees')).toEqual([]);
  expect(await json('prune')).toMatchObject({ removed: [], kept: [] });
});

test('a follow-up that could not be stored leaves its worktree with the task before it', async () => {
  const opened = await office();
  const { boss, script, json } = opened;
  const { invocation_id, session_id, worktree } = await boss.run('[[write a.txt hello]]', { worktree: true });
  await failToStore(opened, { session_id });

  const { stderr, exitCode } = await script(['prune']);
  expect({ stderr, exitCode }).toEqual({ stderr: '', exitCode: 0 });
  expect(await json('worktrees')).toMatchObject([{ invocation_id, path: worktree.path, state: 'unmerged' }]);
  expect((await script(['merge', invocation_id])).stdout).toContain('Merged into main');
  expect(await json('prune')).toMatchObject({ removed: [{ invocation_id }], kept: [] });
});

test("the person's uncommitted edit is named before the work starts, and a landing that it stops says how to go on", async () => {
  const opened = await office();
  await shellOf(opened)('echo mine >>README.md');
  const run = opened.person(['run', 'scripted', '[[write README.md theirs]]', '--worktree', '--land'], {
    columns: 300,
  });
  expect((await run.exited).exitCode).toBe(1);
  expect(run.text()).toMatch(/^warning: .*uncommitted[^]*You can commit or stash[^]*seatmux land \w+ to try again/);
  expect(run.text().match(/warning: .*uncommitted/g)).toHaveLength(1);
});

test('wait says what it waits for, and that Ctrl-C leaves the work running', async () => {
  const { script, person, json } = await office();
  await script(['run', 'scripted', '[[sleep 600000]]', '--title', 'The long job', '--detach']);
  const waiting = person(['wait']);
  await waiting.shows('is running: The long job');
  waiting.press('\x03');
  expect((await waiting.exited).signal).toBe(2);
  expect(waiting.text()).toContain('The work continues.');
  expect(await json('ls')).toMatchObject([{ status: 'running' }]);
});
