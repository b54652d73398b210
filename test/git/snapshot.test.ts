import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changedSince } from '../../src/git/baseline.ts';
import { Snapshots } from '../../src/git/snapshot.ts';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { places, sandboxOn } from '../support/both-machines.ts';
import { pidsIn } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { sparse, submodules, trap } from './layouts.ts';
import { shellOf } from './shell.ts';

const machineOf = (env) => new LocalMachine({ homeId: 'test', scratch: env.TMPDIR });

async function changesBy(before, during, folder = '.') {
  const { project, env } = await sandbox();
  const sh = shellOf({ project, env });
  const gitFolder = 'find .git -type f -exec cksum {} + -o -print | sort';
  await sh(before);
  let untouched = await sh(gitFolder);
  const snapshot = await new Snapshots().take(machineOf(env), join(project, folder), env);
  expect(await sh(gitFolder)).toBe(untouched);
  await sh(during);
  untouched = await sh(gitFolder);
  const changed = await snapshot.changedFiles();
  expect(await sh(gitFolder)).toBe(untouched);
  return changed;
}

test.each([
  [
    'an edit, an addition and a deletion',
    'echo a >old; git add .; git commit -qm x',
    'echo b >>README.md; touch "new é"; rm old',
    ['README.md', 'new é', 'old'],
  ],
  ['a further edit of a dirty file', 'echo a >dirty; echo a >also', 'echo b >dirty', ['dirty']],
  ['work that was committed', 'echo a >dirty', 'echo b >new; git add .; git commit -qm x', ['new']],
  ['a dirty file that was restored', 'echo a >>README.md', 'git checkout -q README.md', ['README.md']],
  ['a file that was only touched, and an ignored one', 'echo "*.log" >.gitignore', 'touch README.md a.log', []],
  ['a file that had become a folder before', 'rm README.md; mkdir README.md; touch README.md/a', 'touch b', ['b']],
  ['a file that was deleted before', 'rm README.md', 'touch b', ['b']],
  ['an untracked link', 'ln -s README.md link', 'touch b', ['b']],
  ['a mode', 'true', 'chmod +x README.md', ['README.md']],
  [
    'a file that became a folder',
    'true',
    'rm README.md; mkdir README.md; touch README.md/a',
    ['README.md', 'README.md/a'],
  ],
  ['a repository with no commit', 'rm -rf .git; git init -q', 'touch a', ['a']],
  ['an empty repository inside', 'git init -q inner', 'touch a', ['a']],
])('%s', async (_, before, during, changed) => expect(await changesBy(before, during)).toEqual(changed));

test("paths start at the repository's top, wherever the task ran", async () => {
  expect(await changesBy('mkdir sub', 'touch a sub/b', 'sub')).toEqual(['a', 'sub/b']);
});

test('what changes between two tasks is the work of neither', async () => {
  const { project, env } = await sandbox();
  const [snapshots, machine] = [new Snapshots(), machineOf(env)];
  const task = async (file?) => {
    const snapshot = await snapshots.take(machine, project, env);
    if (file) writeFileSync(join(project, file), 'x');
    return snapshot.changedFiles();
  };
  expect([await task(), await task('a'), await task()]).toEqual([[], ['a'], []]);
  writeFileSync(join(project, 'between'), 'x');
  expect(await task('b')).toEqual(['b']);
});

const emptied = `${submodules} git submodule -q deinit -f sub;`;

test.each([
  [
    'edits at any depth',
    submodules,
    'cd sub; echo x >>a; rm b; touch new x.log deep/new; echo x >>deep/a',
    ['sub/a', 'sub/b', 'sub/deep/a', 'sub/deep/new', 'sub/new'],
  ],
  ['a commit', submodules, 'cd sub/deep; echo x >>a; git commit -qam x', ['sub/deep/a']],
  ['a commit that changes no file', submodules, 'git -C sub commit -q --allow-empty -m x', ['sub']],
  ['what was dirty before', `${submodules} cd sub; echo x >>a; rm b; touch c d`, 'echo x >sub/d', ['sub/d']],
  ['a file in its empty folder', `${emptied} touch sub/old`, 'mkdir sub/in; touch sub/in/new', ['sub/in/new']],
  ['filling it', emptied, 'git submodule -q update --init --recursive; echo x >>sub/deep/a', ['sub/deep/a']],
  ['removing its folder', submodules, 'rm -rf sub', ['sub']],
  ['a link in its place', submodules, 'rm -rf sub; ln -s ../deep sub', ['sub']],
  ['losing its .git', submodules, 'rm sub/.git sub/a', ['sub/a']],
])('a submodule: %s', async (_, before, during, changed) => expect(await changesBy(before, during)).toEqual(changed));

test('no program runs that only the settings of a submodule name', async () => {
  const { project, env } = await sandbox();
  const sh = shellOf({ project, env });
  await sh(`${submodules} cd sub; ${trap} echo x >a`);
  const snapshot = await new Snapshots().take(machineOf(env), project, env);
  await sh(`cd sub; echo y >b; cd deep; ${trap} echo y >a`);
  expect(await snapshot.changedFiles()).toEqual(['sub/b', 'sub/deep/a']);
  expect(await sh('ls ~')).not.toContain('ran');
});

test.each(['--cone', '--no-cone', '--cone --sparse-index'])('a sparse checkout with %s', async (options) => {
  const changes = (during: string, before = '') => changesBy(sparse(options) + before, during);
  expect(await changes('mkdir out; echo x >out/a; touch out/new')).toEqual(['out/a', 'out/new']);
  expect(await changes('echo x >out/b', 'mkdir out; echo x >out/a')).toEqual(['out/b']);
  expect(await changes('git sparse-checkout set out; echo x >out/b')).toEqual(['out/b']);
});

test.each(['--assume-unchanged', '--skip-worktree'])('files that are marked %s', async (mark) => {
  const names = `edited deleted dirty absent 'quo"ted'`;
  const before = `touch ${names}; git add .; git commit -qm x; git update-index ${mark} ${names}
    echo edited >.gitignore; echo x >dirty; rm absent`;
  const changed = await changesBy(before, `echo x >edited; echo x >'quo"ted'; rm deleted`);
  expect(changed).toEqual(['deleted', 'edited', 'quo"ted']);
});

test('Git LFS stores nothing in the repository', async () => {
  const before = `git lfs install; git lfs track '*.bin'; echo a >a.bin; git add .; git commit -qm x; echo b >b.bin`;
  expect(await changesBy(before, 'echo x >a.bin; echo x >b.bin')).toEqual(['a.bin', 'b.bin']);
});

test.for(places)('a large file is never read, and its changes are still seen %s', async (place) => {
  const { project, env, machine } = await sandboxOn(place);
  const sh = shellOf({ project, env });
  await sh(`echo small >tracked.big; git add .; git commit -qm x; touch ~/read
    for name in tracked '-a b' gone; do head -c 5000000 /dev/zero >"./$name.big"; done
    echo '[!t]*.big filter=count' >.gitattributes; git config filter.count.clean 'echo %f >>~/read; cat'`);
  const snapshots = new Snapshots();
  const task = async (script: string) => {
    const snapshot = await snapshots.take(machine, project, env);
    await sh(script);
    return snapshot.changedFiles();
  };
  expect(await Promise.all([task('true'), task('true')])).toEqual([[], []]);
  expect(await task('touch small')).toEqual(['small']);
  const edit = `for name in tracked '-a b'; do echo x | dd of="$name.big" conv=notrunc; done; rm gone.big`;
  expect(await task(edit)).toEqual(['-a b.big', 'gone.big', 'tracked.big']);
  expect(await sh('cat ~/read')).toBe('');
});

test('an abort ends a slow snapshot and leaves no scratch, and does not stop a later comparison', async () => {
  const { project, env } = await sandbox();
  const sh = shellOf({ project, env });
  const stopper = new AbortController();
  await sh(`echo 'slow filter=slow' >.gitattributes; git config filter.slow.clean 'echo $$ >~/pids; sleep 600'`);
  const earlier = await new Snapshots().take(machineOf(env), project, env, stopper.signal);
  await sh('echo x >slow');
  const taking = new Snapshots().take(machineOf(env), project, env, stopper.signal);
  await pidsIn(join(env.HOME, 'pids'));
  stopper.abort(new Error('Cancelled.'));
  await expect(taking).rejects.toThrow('Cancelled.');
  expect(await earlier.changedFiles()).toEqual(['slow']);
  await expect.poll(() => sh('ls "$TMPDIR"')).toBe('');
});

test('a baseline that an earlier release stored can be compared', async () => {
  const { project, env } = await sandbox();
  await shellOf({ project, env })('cp -p .git/index "$TMPDIR"; touch new');
  const baseline = { root: project, scratch: env.TMPDIR, unsettled: [] };
  expect(await changedSince(baseline, machineOf(env), env)).toEqual(['new']);
});
