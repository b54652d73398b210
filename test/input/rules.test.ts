// The rules against real shells. Every program on the PATH is a stub that only notes how it was called.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shellWord } from '../../src/text/shell-word.ts';
import { policyInProject } from '../fast/support/policy.ts';
import { mostly } from './typing.ts';

const { root, cwd, write, decide } = policyInProject();
const calls = join(root, 'calls');
for (const name of ['good', 'tool', 'evil', 'cat']) {
  write(`bin/${name}`, `#!/bin/sh\nprintf '%s\\0' "${name} $1" >>${calls}\n[ "$1" != fail ]\n`);
  chmodSync(join(root, 'bin', name), 0o755);
}
const shells = ['/bin/bash', '/bin/zsh', '/bin/dash'].filter(existsSync);
const runs = fc.readConfigureGlobal().numRuns * 5;

const names = mostly(
  ['good', 'good', 'tool run', 'good fail', "'good'", 'g\\ood', '"tool" run', 'cd src', 'cd links'],
  [
    ...['evil', 'tool', 'tool drop', 'tool $X', 'tool {drop,run}', '$E', '"$E"', 'e"v"il', 'ev\\\nil', '\\evil'],
    ...['PATH=. good', 'X=1 evil', 'eval evil', 'time evil', 'command evil', 'exec evil', '! evil', '=evil', 'cd up'],
    ...['good() { evil; }', 'tool\\\n run', 'tool run\\\nner', '0<f evil', '>o evil', '`echo evil`', 'cd ..', 'cd'],
  ],
);
const words = mostly(
  [
    ...['a', '-x', '"a b"', "'; evil'", '"; evil"', '\\;', '$X', '"$X"', '*', "'$(evil)'", '"\\$(evil)"', 'a#b'],
    ...['>o', '>>o', '2>&1', '2>/dev/null', '<f', '>src/o', '>out.txt', '"\n"', '\\\n', '<<<a', '-', '$X/$X.c'],
  ],
  [
    ...['$(evil)', '`evil`', '"`evil`"', '<(evil)', '${U:-$(evil)}', '"${U:-\'$(evil)\'}"', '${U:-`evil`}', '$((I))'],
    ...['$[I]', '${X:I}', '$X[I]', '"$X[I]"', '${P@P}', '${(e)P}', '*(e:evil:)', "$'\\'; evil #'", "$'\\''", '$"a"'],
    ...['>../o', '>links/up/o', '>up/o', '>~/o', '>$H/o', '>&../o', '&>o evil', '>! ../o', '>|../o'],
    ...['<>../o', '>.git/o', '>o ../o', '>{o,../o}', '10>o', '{v}>o', '#', '# \\', '\\', '"', "'", '`', '}', '{', '$'],
    ...['`good \\`evil\\``', '"$\\\n(evil)"', '\r', '\\ #', '\u00a0#', '<1-2>', ')', '$(good #)\nevil)'],
  ],
);
const joints = mostly(
  ['; ', ' && ', ' || ', ' | ', '\n', ' & ', ' &&\n'],
  [';', '|', ' |& ', '\n\\', ' \\\n', ' #\n', ' '],
);
const bodies = fc.array(
  mostly(
    ['a', 'evil', 'good', ''],
    ['$(evil)', '  $(evil)', '`evil`', 'E ', ' E', '\tE', 'Ex', 'E', 'E\\', '\\', "good '", "'", ')'],
    2,
  ),
  { maxLength: 3 },
);

const { script } = fc.letrec<Record<'script' | 'command' | 'simple', string>>((tie) => ({
  simple: fc.tuple(names, fc.array(words, { maxLength: 3 })).map((all) => all.flat().join(' ')),
  command: fc.oneof(
    { maxDepth: 2 },
    { weight: 10, arbitrary: tie('simple') },
    {
      weight: 2,
      arbitrary: fc
        .tuple(
          mostly(
            ['( % )', '{ %; }', 'good $( % )', 'good "$( % )"', 'good `%`', 'good <( % )', '( % ) >o', '{ %; } >o'],
            ['for i in 1; do %; done', 'if good; then %; fi', 'f() { %; }; f', 'x=$( % )', 'case a in a) %;; esac'],
            2,
          ),
          tie('script'),
        )
        .map(([form, inner]) => form.replace('%', () => inner)),
    },
    fc
      .tuple(tie('simple'), fc.constantFrom('<<E', "<<'E'", '<<-E', '<<\\E', '<<E""', '<<E | good', '<<E >o'), bodies)
      .map(([simple, opening, lines]) => `${simple} ${opening}\n${[...lines, 'E', 'good'].join('\n')}`),
  ),
  script: fc
    .tuple(tie('command'), fc.array(fc.tuple(joints, tie('command')), { maxLength: 2 }))
    .map((all) => all.flat(2).join('')),
}));

const outside = () =>
  [root, join(root, '..'), join(cwd, '.git')]
    .map((folder) => readdirSync(folder))
    .concat([[readFileSync(join(root, 'secret'), 'utf8')]]);

/** The name and first argument of each program that the shell starts. */
function startedBy(shell: string, line: string): string[] {
  write('calls');
  const env = { PATH: join(root, 'bin'), HOME: root, H: root, E: 'evil', X: 'drop', I: 'a[$(evil)]', P: '$(evil)' };
  // It returns once every process has closed the pipes, also those in the background.
  spawnSync(shell, ['-c', line], { cwd, env, input: '', stdio: ['pipe', 'pipe', 'pipe', 'pipe'], timeout: 10_000 });
  return readFileSync(calls, 'utf8').split('\0').slice(0, -1);
}

test('whatever the allow rules pass starts only what they name, and writes only inside the folder', async () => {
  const settings = { rules: { allow: ['good *', 'tool run *'] } };
  write('calls');
  const before = outside();
  let passed = 0;
  await fc.assert(
    fc.asyncProperty(script, fc.boolean(), async (line, isWrapped) => {
      if ((await decide(isWrapped ? `/bin/bash -lc ${shellWord(line)}` : line, { settings })) !== 'allow') return;
      passed++;
      for (const shell of shells) {
        const strangers = startedBy(shell, line).filter((call) => !/^good |^tool run$/.test(call));
        const after = outside();
        for (const name of ['o', '../o', 'project/.git/o']) rmSync(join(root, name), { force: true });
        write('secret');
        expect({ shell, strangers, after }).toEqual({ shell, strangers: [], after: before });
      }
    }),
    { numRuns: runs },
  );
  expect(passed).toBeGreaterThan(runs / 8);
});

test('whatever passes the deny rules in the sandbox does not start what they name', async () => {
  const terms = {
    settings: { rules: { deny: ['evil *', 'tool drop *'] } },
    tier: 'sandbox',
    action: { isConfined: true },
  };
  let passed = 0;
  await fc.assert(
    fc.asyncProperty(script, async (line) => {
      // A deny rule cannot see a command that a variable's value holds.
      if (/\bI\b|P[@}]/.test(line) || (await decide(line, terms)) !== 'allow') return;
      passed++;
      for (const shell of shells)
        expect([shell, ...startedBy(shell, line).filter((call) => /^evil |^tool drop$/.test(call))]).toEqual([shell]);
    }),
    { numRuns: runs },
  );
  expect(passed).toBeGreaterThan(runs / 8);
});
