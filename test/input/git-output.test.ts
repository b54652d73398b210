// File names and diffs, as the real git prints them.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffOf, filesIn } from '../../src/git/diff.ts';
import { quote } from '../../src/git/quoting.ts';
import { Repository } from '../../src/git/repository.ts';
import { changesBetween, emptyTree } from '../../src/git/trees.ts';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { changesOf } from '../../src/tui/review/changes.ts';
import { scratchFolder } from './scratch-folder.ts';
import { joined, runs } from './typing.ts';

const { root, env, write, run } = scratchFolder();
run('git init -q');
const repository = new Repository(new LocalMachine({ homeId: 'test' }), root, env);

/** Makes a tree without a checkout, because a file system may refuse or change an odd name. */
function treeOf(files: [path: string, text: string][]): string {
  const entries = files.map(
    ([path, text]) => `M 644 inline ${quote(path)}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
  );
  write('import', `commit refs/heads/made\ncommitter a <a@example.com> 0 +0000\ndata 0\n${entries.join('')}`);
  return run('git fast-import --quiet --force <import && git rev-parse made^{tree}').trim();
}

const pieces = [
  'a',
  ' ',
  '"',
  '\\',
  '\t',
  '\n',
  '\r',
  '\x07',
  '\x7f',
  '\\303',
  'é',
  '汉',
  '🎉',
  '\u2028',
  ' b',
  "'",
  '*',
];
/** The number keeps the names apart, and leaves any piece free to stand first or last. */
const namesOf = (...more: string[]) => {
  const part = fc.array(fc.constantFrom(...pieces, ...more), { maxLength: 2 }).map((all) => all.join(''));
  const names = fc.tuple(part, fc.constantFrom('', '', ' b/a'), part);
  return fc.sample(names, runs).map(([start, folder, end], at) => `${start}${at}${folder}${end}`);
};

test('any name goes into git and comes out the same, also one that is not UTF-8', async () => {
  const names = [...namesOf(), ...namesOf('\udcff', '\udce9').filter((name) => /^[\0-\x7f\udce9\udcff]+$/u.test(name))];
  const changes = await changesBetween(
    repository,
    await emptyTree(repository),
    treeOf(names.map((name) => [name, ''])),
  );
  expect(new Set(changes.map(({ path }) => path))).toEqual(new Set(names));
});

test("the review shows each file of a diff under its own name, with git's counts and the file's own lines", async () => {
  const line = fc.constantFrom(
    'a',
    'b',
    '',
    '-- a/x',
    '++ b/x',
    '@@ -1 +1 @@',
    'diff --git a/x b/x',
    '\\ x',
    'a\rb',
    '\f',
  );
  const text = fc.tuple(joined(line, 9, '\n'), fc.constantFrom('\n', '')).map((parts) => parts.join(''));
  // No file is deleted, so git takes none for a renamed one.
  const versions = fc.sample(fc.tuple(fc.option(text), fc.oneof(text, text, fc.constant(''))), runs);
  const files = namesOf().map((name, at) => ({ name, texts: versions[at] }));
  const [from, to] = [0, 1].map((side) =>
    treeOf(files.map(({ name, texts }) => [name, texts[side]]).filter(([, each]) => each !== null)),
  );
  const parts = [{ repository, from, to }];
  const diff = await diffOf(parts);
  const changes = changesOf(diff, []);

  expect(changes.files.map(({ path, added, removed }) => ({ path, added, removed }))).toEqual(await filesIn(parts));
  for (const { kind, text, file, number } of changes.lines.filter((each) => each.number)) {
    const { texts } = files.find(({ name }) => name === file.path);
    expect(text).toBe(texts[kind === '-' ? 0 : 1].split('\n')[number - 1]);
  }

  // A diff is cut at a size limit, which can fall anywhere.
  fc.assert(
    fc.property(fc.nat(3000), (length) => {
      const whole = changesOf(diff.slice(0, length), []).files.slice(0, -1);
      expect(whole).toEqual(changes.files.slice(0, whole.length));
    }),
  );
});
