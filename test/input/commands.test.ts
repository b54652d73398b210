// The words of a command, the patterns that match them, and the commands that count as read-only.
import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCommandLine } from '../../src/core/policy/command-line.ts';
import { coversHost, hostEntry } from '../../src/core/policy/hosts.ts';
import { readsOf } from '../../src/core/policy/read-only/programs.ts';
import { allows, denies } from '../../src/core/policy/rules.ts';
import { literal } from '../../src/core/policy/shell/script.ts';
import { suggestPattern } from '../../src/core/policy/suggest.ts';
import { scriptOf } from '../../src/providers/wire/app-server/shell-line.ts';
import { parsePattern, patternText } from '../../src/settings/rule-pattern.ts';
import { sandboxSchema } from '../../src/settings/sandbox-schema.ts';
import { shellWord } from '../../src/text/shell-word.ts';
import { scratchFolder } from './scratch-folder.ts';
import { joined, mostly, recasing, runs } from './typing.ts';

const { write, run } = scratchFolder();
const shells = ['/bin/bash', '/bin/zsh', '/bin/dash'].filter(existsSync);

/** The arguments that the shell makes of each text. */
function splitBy(shell: string, texts: string[]): string[][] {
  const calls = texts.map((text) => `(eval ${shellWord(`show ${text}`)}); printf '\\001'`);
  const output = run(`X=x; show() { printf '%s\\0' "$@"; }\n${calls.join('\n')}`, shell);
  return texts.map((_, at) => output.split('\x01')[at].split('\0').slice(0, -1));
}

const bare = ['a', '-x', 'b.c', '/', ':', ',', '%', '@', '+', '汉', '1'];
const quoted = [
  "''",
  '""',
  "'a b'",
  '"a b"',
  `'"'`,
  `"'"`,
  "'*'",
  "'\\'",
  "'$X;'",
  "'a\nb'",
  '"\\$"',
  '"\\\\"',
  '"\\`"',
];
const escaped = ['\\ ', '\\\\', "\\'", '\\"', '\\$', '\\*', '\\a', '"\\a"'];
const special = [
  '$X',
  '"$X"',
  '*',
  '?',
  '~',
  '=',
  '{a,b}',
  '{}',
  '#',
  '!',
  '"$"',
  '[a]',
  '^',
  '"a\\\nb"',
  '\\\n',
  '\u00a0',
];

test('each word whose value the parser claims to know is what real shells pass', async () => {
  const known = new Map<string, string[]>();
  const texts = fc.sample(joined(joined(mostly([...bare, ...quoted, ...escaped], special), 3), 3, ' '), runs * 2);
  for (const text of [...texts, "''=ls", '""~', "a=''~"]) {
    const { commands, doubt, unreadable } = (await readCommandLine(`show ${text}`)).script;
    const values = commands[0]?.words.slice(1).map(({ value }) => value);
    if (!doubt && !unreadable && values.length > 0 && !values.includes(undefined)) known.set(text, values);
  }
  expect(known.size).toBeGreaterThan(runs / 2);
  for (const shell of shells) {
    const split = splitBy(shell, [...known.keys()]);
    expect(new Map([...known.keys()].map((text, at) => [text, split[at]])), shell).toEqual(known);
  }
});

test('a pattern has the words that sh would make of it, with or without a last *', () => {
  const texts = fc.sample(joined(joined(fc.constantFrom(...bare, ...quoted, ...escaped), 3), 3, ' '), runs);
  // These end in an escaped character, which must not be mistaken for an escape of the space before the `*`.
  texts.push('a\\\\', 'a\\ ');
  for (const [at, words] of splitBy('/bin/sh', texts).entries()) {
    expect(parsePattern(texts[at]), texts[at]).toEqual({ words, isOpen: false });
    expect(parsePattern(`${texts[at]} *`), texts[at]).toEqual({ words, isOpen: true });
  }
});

const word = fc.oneof(
  fc.constantFrom('npm', 'run', 'test', 'git', 'add', '-rf', '--force', '--', '*', 'A=b', '~/x', 'a b', "it's", ''),
  fc.string(),
);
const command = fc.array(word, { minLength: 1, maxLength: 4 });

test('any pattern that seatmux writes is read back as it was meant', () => {
  fc.assert(
    fc.property(command, fc.boolean(), (words, isOpen) => {
      expect(parsePattern(patternText({ words, isOpen }))).toEqual({ words, isOpen });
      const suggested = suggestPattern(words.map(literal));
      if (suggested) expect(allows(parsePattern(suggested), words.map(literal))).toBe(true);
    }),
  );
});

test('a deny pattern matches what it would allow, also behind a path and further options', () => {
  const options = fc.constantFrom([], ['-q'], ['-C', 'x'], ['--no-pager'], ['--dir=x']);
  fc.assert(
    fc.property(command, options, recasing, (rest, added, recase) => {
      const words = ['tool', ...rest];
      expect(denies({ words, isOpen: false }, words.map(literal))).toBe('yes');
      const disguised = [`/usr/bin/${recase('tool')}`, ...added, ...rest, 'more'];
      expect(denies({ words, isOpen: true }, disguised.map(literal))).toBe('yes');
    }),
  );
});

test("the script in Codex's command line is the one that sh would pass, and there is none if a word follows", () => {
  const texts = fc.sample(joined(fc.constantFrom(...bare, ...quoted)), runs);
  for (const [at, [script]] of splitBy('/bin/sh', texts).entries()) {
    expect(scriptOf(`/bin/bash -lc ${texts[at]}`)).toBe(script);
    expect(scriptOf(`/bin/bash -lc ${texts[at]} more`)).toBeUndefined();
  }
});

test('a command that counts as read-only changes no file, and prints no file that it does not name', () => {
  write('secret', 'hidden words\n');
  for (const name of ['f', 'g']) write(`project/${name}`, 'b\na\n');
  write('project/list', '../secret\0');
  const identity = '-c user.name=a -c user.email=a@example.com -c maintenance.auto=false';
  run(
    `cd project; git init -q -b main; git add .; git ${identity} commit -qm a; git branch old; git tag v1; echo c >>f`,
  );
  const own = {
    sed: ['-n', '-e', 'p', '1,2p', '/a/p', '-i', '-ni', 'w out', 'p;w out', '/a/w out', '1r ../secret', '/[/]/w out/p'],
    sort: ['-u', '-k', '1', '-t', '-o', '-oout', '-uo', '--output=out', '--out=out', '--files0-from=list'],
    uniq: ['-c', '-d', '-', '--', 'out'],
    find: ['.', '-name', '-print', '-printf', '-delete', '-fprint', 'out', '-o', '!', '-type'],
    grep: ['-r', '-e', 'd', '-ed', '-A', '1', '--', '--include', '--color', '-f', '../secret'],
    head: ['-n', '1', '-1', '-c', '--', '../secret'],
    'git branch': ['--list', '-a', '-v', '--merged', '--sort', '--format', '--color', '-D', '-m', 'old', 'new'],
    'git tag': ['-l', '-n', '-n1', '--contains', '--points-at', '--sort', '--format', '-d', 'v1', 'new'],
    'git diff': ['--stat', '-U', '-S', '--', '--output=out', '--output', '--no-index', '../secret'],
    'git log': ['-p', '-n', '1', '--format', '--grep', '--output=out', '-L'],
    'git stash': ['list', 'show', 'push', '-p', '--'],
  };
  const line = fc.oneof(
    ...Object.entries(own).map(([name, words]) =>
      fc
        .array(mostly(words, ['f', 'g'], 3), { minLength: 1, maxLength: 3 })
        .map((args) => [...name.split(' '), ...args]),
    ),
  );
  // The policy asks about a path outside the project, so only the commands that name none would run.
  const staysInside = (words) => readsOf(words.map(literal), false)?.paths.every(({ value }) => !value.includes('..'));
  const passed = new Set(
    fc.sample(line, runs * 10).flatMap((words) => (staysInside(words) ? words.map(shellWord).join(' ') : [])),
  );
  expect(passed.size).toBeGreaterThan(runs / 4);

  const listing = () => run('cd project; find . -type f ! -path ./.git/index -exec cksum {} + | sort');
  const before = listing();
  const output = run(`cd project\n${[...passed].map((text) => `echo ${shellWord(text)}; ${text} 2>&1`).join('\n')}`);
  expect(output).not.toContain('hidden words');
  expect(listing()).toBe(before);
});

test('an entry of sandbox.hosts covers whole labels and its own port, in any letter case', () => {
  const labels = fc.array(fc.constantFrom('a', 'aa', 'a-a', 'b'), { minLength: 1, maxLength: 2 });
  const port = fc.constantFrom(undefined, 80, 8080);
  const entry = fc.record({ name: labels, isWild: fc.boolean(), only: port });
  const target = fc.record({
    before: fc.constantFrom('', 'a', 'a.', 'b.a.'),
    after: mostly([''], ['.', '.b', 'a'], 2),
  });
  fc.assert(
    fc.property(entry, target, port, recasing, ({ name, isWild, only }, { before, after }, asked, recase) => {
      const typed = `${isWild ? '*.' : ''}${name.join('.')}${only ? `:${only}` : ''}`;
      const [read] = sandboxSchema.parse({ hosts: [recase(typed)] }).hosts;
      const host = before + name.join('.') + after;
      const parts = host.split('.').filter(Boolean);
      const isUnder = parts.length > name.length && parts.slice(-name.length).join() === name.join();
      const isCovered = (isWild ? isUnder : parts.join() === name.join()) && (!only || only === asked);
      expect(coversHost(read, recase(host), asked)).toBe(isCovered);
    }),
    { numRuns: runs * 5 },
  );
});

test('the entry that "always allow" saves for a host is valid, and covers only that port', () => {
  fc.assert(
    fc.property(fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6()), fc.integer({ min: 1, max: 65_535 }), (host, port) => {
      const [entry] = sandboxSchema.parse({ hosts: [hostEntry(host, port)] }).hosts;
      expect([coversHost(entry, host, port), coversHost(entry, host, port + 1)]).toEqual([true, false]);
    }),
  );
});
