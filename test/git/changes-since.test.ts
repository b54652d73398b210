import { expect, test } from 'vitest';
import { changesSince } from '../../src/git/changes-since.ts';
import { Repository } from '../../src/git/repository.ts';
import { sandboxOn } from '../support/both-machines.ts';
import { sparse, submodules, trap } from './layouts.ts';
import { shellOf } from './shell.ts';

/** The file headers and changed lines of the diff. It also checks that looking wrote nothing and ran nothing. */
async function review(script: string, files: string[]) {
  const { project, env, machine } = await sandboxOn('here');
  const sh = shellOf({ project, env });
  await sh(script);
  const everything = 'find .git ~ -type f -exec cksum {} + | sort';
  const untouched = await sh(everything);
  const { diff, unchanged } = await changesSince(new Repository(machine, project, env), files, Date.now());
  expect(await sh(everything)).toBe(untouched);
  return { lines: diff.split('\n').filter((line) => /^(\+|-(?!--))/.test(line)), unchanged };
}

test('files in submodules show under their whole paths, committed or not', async () => {
  const script = `${submodules} cd sub; echo x >>a; git commit -qam x; echo y >deep/a; echo z >deep/new; ${trap}`;
  expect(await review(script, ['sub/a', 'sub/b', 'sub/deep/a', 'sub/deep/new'])).toEqual({
    lines: ['+++ b/sub/a', '+x', '+++ b/sub/deep/a', '-a', '+y', '+++ b/sub/deep/new', '+z'],
    unchanged: ['sub/b'],
  });
});

test('a file in the empty folder of a submodule shows as new, and the submodule as it was', async () => {
  const { lines } = await review(`${submodules} git submodule -q deinit -f sub; echo x >sub/new`, ['sub/new']);
  expect(lines).toEqual(['+++ b/sub/new', '+x']);
});

test.each(['--cone', '--no-cone', '--cone --sparse-index'])(
  'files outside a sparse checkout with %s',
  async (options) => {
    const { lines } = await review(`${sparse(options)} mkdir out; echo x >out/a; echo y >out/new`, [
      'out/a',
      'out/new',
    ]);
    expect(lines).toEqual(['+++ b/out/a', '-a', '+x', '+++ b/out/new', '+y']);
  },
);

test('a file of Git LFS shows as its pointer', async () => {
  const { lines } = await review(`git lfs install; git lfs track '*.bin'; echo x >a.bin`, ['a.bin']);
  expect(lines).toContain('+size 2');
});
