import { expect, test } from 'vitest';
import { shellOf } from '../git/shell.ts';
import { office } from '../support/office.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

async function withWorktrees(settings = { providers: { scripted: { tier: 'full' } } }) {
  const opened = await office(settings);
  /** Returns the id of a task that ran the command in a new worktree. */
  const work = async (command, ...flags) =>
    (await opened.json('run', 'scripted', `[[run ${command}]]`, '--worktree', ...flags)).invocation_id;
  return { ...opened, sh: shellOf(opened), work };
}

test('worktrees land in order, and one that is refused or fails stops no other', async () => {
  const { script, sh, work } = await withWorktrees();
  const [first, breaking, conflicting] = [await work('echo 1 >a'), await work('touch b'), await work('echo 2 >a')];
  const [last, empty] = [await work('touch c'), await work('true')];
  const check = String.raw`if [ -e a ] && [ -e b ]; then printf 'a breaks\033[2K b\n'; exit 3; fi`;
  const ids = [first, 'nosuchtask', breaking, conflicting, last, empty];
  const { exitCode, stdout, stderr } = await script(['land', ...ids, '--check', check]);

  expect(exitCode).toBe(1);
  expect(stdout.split('\n')).toEqual([
    expect.stringMatching(`^${first}: landed on main as \\w{12} \\(1 file, check passed\\)$`),
    `${breaking}: not landed (check_failed)`,
    `${conflicting}: not landed (merge_conflict)`,
    `${last}: landed on main as ${await sh('git rev-parse --short=12 main')} (1 file, check passed)`,
    `${empty}: nothing to land`,
  ]);
  expect(stderr).toMatch(/^nosuchtask: .*\(not_found\)/m);
  expect(stderr).toContain('a breaks b');
  expect(stderr).toContain(`seatmux land ${breaking} --attempts 2`);
  expect(stderr).not.toContain('\x1b');
  expect(await sh('ls; cat a')).toMatch(/^(README.md\na\nc|a\nc\nREADME.md)\n1$/);
});

test('--json has an entry for each id, and unfinished work needs --force', async () => {
  const { script, json, sh, work } = await withWorktrees();
  const task = await work('touch a');
  const unfinished = await work('touch b', '--check', 'false');
  expect(await json('land', 'nosuchtask', task, unfinished)).toMatchObject([
    { task: 'nosuchtask', error: { code: 'not_found' } },
    { task, outcome: 'unchecked', landed: { branch: 'main' }, files_changed: ['a'] },
    { task: unfinished, status: 'failed', error: { code: 'check_failed' } },
  ]);

  const brief = '[[run touch c]] [[say Status: partial]]';
  const { invocation_id, outcome } = await json('run', 'scripted', brief, '--worktree');
  expect(outcome).toBe('incomplete');
  expect(await script(['land', invocation_id])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/unfinished_work[^]*--force/),
  });
  expect((await script(['land', invocation_id, '--force'])).exitCode).toBe(0);
  expect(await sh('git ls-files')).toBe('README.md\na\nc');
});

test("--squash and --no-squash outrank the project's setting", async () => {
  const { script, sh, work, configure, project } = await withWorktrees();
  const committing = (name) => work(`touch ${name}; git add .; git commit -qm "Seat ${name}"`);
  await script(['land', await committing('a'), '--squash', '-m', 'Add a']);
  configure({ providers: { scripted: { tier: 'full' } }, projects: { [project]: { land: { squash: true } } } });
  await script(['land', await committing('b'), '--message', 'Add b']);
  await script(['land', await committing('c'), '--no-squash']);
  const log = await sh('git log --topo-order --format=%s');
  expect(log).toMatch(/Seat c[^]*Add b\nAdd a/);
  expect(log).not.toMatch(/Seat [ab]/);
});

test('a detached landing is collected with wait', async () => {
  ownSupervisor();
  const { script, sh, work } = await withWorktrees();
  const task = await work('touch a');
  expect((await script(['land', task, '--detach', '--on-prompt', 'deny'])).exitCode).toBe(2);
  expect((await script(['land', task, '--attempts', '0'])).exitCode).toBe(2);
  const { stdout: landing } = await script(['land', task, '--detach']);
  const { exitCode, stderr } = await script(['wait', landing]);
  expect(exitCode).toBe(0);
  expect(stderr).toContain(`landed: on main as ${await sh('git rev-parse --short=12 main')}`);
  expect((await script(['ls'])).stdout).toMatch(/unchecked +landing/);
});

test('Ctrl-C cancels the landing that runs and the one that waits', async () => {
  const { person, sh, work } = await withWorktrees();
  const ids = [await work('touch a'), await work('touch b')];
  const terminal = person(['land', ...ids, '--check', 'sleep 600']);
  await terminal.shows('sleep 600');
  terminal.press('\x03');
  expect((await terminal.exited).exitCode).toBe(1);
  for (const id of ids) expect(terminal.text()).toContain(`${id}: not landed (cancelled)`);
  expect(await sh('git ls-files')).toBe('README.md');
});

test('--on-prompt fail ends only the landing whose seat asked', async () => {
  const { json, sh, work } = await withWorktrees();
  const [asking, quiet] = [await work('touch a'), await work('touch b')];
  // The seat is sent the check's output, which the scripted seat takes as its script.
  const check = "test ! -e a || { printf '[%s]\\n' '[ask Which? | A | B]'; false; }";
  const [failed, landed] = await json(
    'land',
    asking,
    quiet,
    '--check',
    check,
    '--attempts',
    '2',
    '--on-prompt',
    'fail',
  );
  expect(failed).toMatchObject({ status: 'cancelled' });
  expect(failed.warnings.at(-1)).toContain('--on-prompt fail cancelled');
  expect(landed).toMatchObject({ outcome: 'passed' });
  expect(landed.warnings).toBeUndefined();
  expect(await sh('git ls-files')).toBe('README.md\nb');
});

test('the list tells of a moved base at any width, and update brings it in', async () => {
  ownSupervisor();
  const { script, person, sh, work } = await withWorktrees();
  const title = 'Explain at some length how the project is built and tested';
  const [id, other] = [await work('echo seat >>README.md', '--title', title), await work('touch a')];
  await sh('echo mine >>README.md; git commit -qam Mine');
  const row = `${id} +unmerged +1 +unchecked +scripted +\\+1 -0 .* 1, conflicts +Explain at`;
  expect((await script(['worktrees'])).stdout).toMatch(new RegExp(`${row}.* +/`));
  await person(['worktrees'], { columns: 120 }).shows(new RegExp(`${row}[^/\n]*…\n`));
  await person(['worktrees'], { columns: 80 }).shows(
    new RegExp(`${id} +unmerged +Explain.*\n +scripted · unchecked · 1 file \\+1 -0 .* 1 behind · conflicts\n`),
  );

  expect(await script(['update', other])).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^Merged main/) });
  expect((await script(['update', other])).stdout).toBe('The worktree is up to date with main.');
  expect(await script(['update', id])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^Merging main left conflicts in .*:\n {2}README.md$/),
  });
});

test('work starts from --base, and only the person pushes it', async () => {
  const { script, person, sh, work, root } = await withWorktrees();
  await sh(`git init -q --bare "${root}/remote"; git remote add origin "${root}/remote"`);
  await sh('git checkout -qb release; touch old; git add .; git commit -qm Old; git checkout -q main');
  const id = await work('touch new', '--base', 'release', '--title', 'Add new');
  expect((await script(['push', id])).exitCode).toBe(1);

  const terminal = person(['push', id]);
  expect((await terminal.exited).exitCode).toBe(0);
  const [, branch] = /Pushed \w{12} to (\S*add-new) on origin\./.exec(terminal.text());
  expect(await sh(`git -C "${root}/remote" ls-tree --name-only ${branch}`)).toBe('README.md\nnew\nold');
});
