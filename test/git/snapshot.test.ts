import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Snapshots } from '../../src/git/snapshot.ts';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { sandbox } from '../support/sandbox.ts';
import { shellOf } from './shell.ts';

const machineOf = (env) => new LocalMachine({ homeId: 'test', scratch: env.TMPDIR });

async function changesBy(before, during, folder = '.') {
  const { project, env } = await sandbox();
  const sh = shellOf({ project, env });
  await sh(before);
  const snapshot = await new Snapshots().take(machineOf(env), join(project, folder), env);
  await sh(during);
  const gitFolder = 'find .git -type f -exec cksum {} + | sort';
  const untouched = await sh(gitFolder);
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
