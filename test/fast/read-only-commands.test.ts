import { describe, expect, test } from 'vitest';
import { shellWord } from '../../src/text/shell-word.ts';
import { policyInProject } from './support/policy.ts';

const { root, cwd, temp, home, env, write, verdictOn, decide } = policyInProject();
write('project/bare/HEAD', 'ref: refs/heads/main\n');
write('project/bare/refs/keep');
write('project/nested/.git/config');
write('project/dashes/--pre=sh');

const reading = [
  'git status --short --branch',
  'git diff main...HEAD',
  'git diff -U5 HEAD~1 HEAD^ -- src',
  'git log --oneline -5',
  "git log -n 3 --format='%h %s' HEAD@{1}",
  'git show HEAD:src/a.ts',
  'git --no-pager diff --stat',
  'git -C src status',
  'git blame -L 1,20 src/a.ts',
  'git rev-parse --abbrev-ref HEAD',
  "git ls-files '*.ts'",
  'git branch --show-current',
  'git branch --contains HEAD',
  'git merge-base main HEAD',
  'git grep -n /api/',
  'git stash list',
  'rg -n foo src | head -20',
  'rg -n "^(a|b)$" -g \'*.ts\'',
  'rg --files',
  'grep -rn --include=*.ts /api/ .',
  'grep -e -x f',
  "sed -n '1,80p' f",
  "sed -n -e '/^a[0-9]/,$p' f",
  'nl -ba f | sed -n 1,20p',
  'wc -l src/*.ts',
  'cat links/*.md',
  "find . -name '*.ts' -not -path './node_modules/*'",
  'find src \\( -name a -o -name b \\) -print',
  'pwd',
  'echo',
  'ls; echo "exit: $?"',
  "printf '%s\\n' a",
  'ls -la 2>/dev/null',
  'ls 2>&1 | sort -r | uniq -c',
  'cat f >/dev/null 2>&1 || true',
  'wc -l < f',
  'cat links/in.md',
  'cd src && cat ../f',
  '(cd src && ls) && ls',
  'ls \\\n  src # the sources\ncat f',
  "cat <<'EOF' | wc -l\n$(rm f)\nEOF",
  'diff -u f src/a.ts',
];
test.each(reading)('auto passes %j, also as Codex wraps it', async (command) => {
  const passed = { answer: { decision: 'allow' }, rule: 'read-only command' };
  expect(await verdictOn(command)).toMatchObject(passed);
  expect(await verdictOn(`/bin/bash -lc ${shellWord(command)}`)).toMatchObject(passed);
});

describe.each(
  Object.entries({
    'reads outside the folder': [
      'cat /etc/passwd',
      'cat ../secret',
      'cat ~/secret',
      'cat links/out.txt',
      'cat links/*.txt',
      'cat links/*/secret',
      'cat links/up/../project/f',
      'cat .*/secret',
      'cat links/{out,in}.txt',
      'cat links/ou[t].txt',
      'cat **/out.txt',
      'cat $HOME/secret',
      'cat =ls',
      'cat < links/out.txt',
      'cat f 2>/dev/null ../secret',
      'cat < /dev/tcp/localhost/1',
      'head f -n ../secret',
      'ls links/up/',
      'cd links && cat out.txt',
      'cd links/up && ls',
      'cd src; cat ../f',
      'true || cd src && cat ../f',
      '(cd src) && cat ../f',
      'cd src | cat ../f',
      'cd && ls',
      'cd - && ls',
      'grep -R a .',
      'grep -f ../secret f',
      'grep -e a ../secret',
      'rg -L a',
      'rg --files ..',
      'find -L .',
      'find . -follow',
      'diff links src',
      'git diff ../secret f',
      'git diff --no-index f src/a.ts',
      'git blame --contents ../secret f',
      'git -C .. status',
      'wc --files0-from=f',
      'echo $TOKEN',
      'cat <<EOF\n$TOKEN\nEOF',
    ],
    'writes or runs something': [
      'find . -delete',
      'find . -exec rm {} +',
      'find . -fprint out',
      'sed -i s/a/b/ f',
      "sed -n 'w out' f",
      "sed -n '1e rm f' f",
      "sed -n '1p;r ../secret' f",
      "sed -n '/[/]/w out/p' f",
      'sed -n 1p f -i',
      'rg --pre sh a',
      'rg -z a',
      'cd dashes && rg a *',
      'sort -o out f',
      'sort -ro out f',
      'sort --out=out f',
      'uniq f out',
      'uniq src/*',
      'printf -v PATH .',
      'printf %d PATH=1',
      'git -c core.pager=sh log',
      'git diff --output=out',
      'git diff --outp=out',
      'git diff --ext-diff',
      'git grep -Osh a',
      'git branch new',
      'git branch -D main',
      'git tag v1',
      'git stash',
      'git remote add a b',
      'PATH=. ls',
      './ls',
      'ls $(rm f)',
      'ls; rm f',
      'ls > .git/config',
      'ls > ../out',
      'ls > links/out.txt',
      'ls >& out',
      'ls &> /dev/null rm f',
      'echo a > src/HEAD',
      'ls\n\\rm f',
      'cat <<EOF\n  $(rm f)\nEOF',
      "bash -c 'ls'",
      "/tmp/bin/bash -c 'ls'",
      "/bin/bash -c 'ls' && rm f",
    ],
    'lets git obey a repository that a seat wrote': [
      'cd bare && git status',
      'cd bare/refs',
      'git -C bare/refs diff',
      'git -C nested status',
    ],
  }),
)('auto asks about a command that %s:', (_, commands) => {
  test.each(commands)('%j', async (command) => expect(await decide(command)).toBe('ask'));
});

test('the temp folder may be read, but not the seatmux home in it', async () => {
  expect(await decide(`cat ${temp}/notes`)).toBe('allow');
  expect(await decide(`cat ${home}/config.json`)).toBe('ask');
  expect(await decide(`grep -r key ${temp}`)).toBe('ask');
});

test('a command is judged in the folder where it starts', async () => {
  expect(await decide('cat a.ts', { action: { cwd: 'src' } })).toBe('allow');
  expect(await decide('cat out.txt', { action: { cwd: `${cwd}/links` } })).toBe('ask');
  expect(await decide('ls', { action: { cwd: root } })).toBe('ask');
  const settings = { rules: { allow: ['git status *'] } };
  expect(await decide('git status', { settings, action: { cwd: 'bare' } })).toBe('ask');
  expect(await decide('cd src && ls', { env: { ...env, CDPATH: root } })).toBe('ask');
});

test('a redirect is judged as an edit, and the tier ask relays everything', async () => {
  expect(await verdictOn('echo a > src/new.ts')).toMatchObject({ rule: 'read-only command; tier auto' });
  expect(await decide('ls', { tier: 'ask' })).toBe('ask');
});

describe('a read-only task', () => {
  const enforced = { access: 'read', isReadOnlyEnforced: true, settings: { rules: { allow: ['npm test *'] } } };

  test.each(['auto', 'full'])('reads unasked in %s, and is told what it may run', async (tier) => {
    expect(await decide('git diff', { ...enforced, tier })).toBe('allow');
    for (const command of ['npm test', 'echo a > f', 'cat ../secret']) {
      expect(await verdictOn(command, { ...enforced, tier })).toMatchObject({
        answer: { decision: 'deny', reason: expect.stringContaining('git status, diff, log') },
        rule: 'read-only task',
      });
    }
  });

  test('in ask has its reading relayed, and the rest denied', async () => {
    expect(await decide('git diff', { ...enforced, tier: 'ask' })).toBe('ask');
    expect(await decide('rm f', { ...enforced, tier: 'ask' })).toBe('deny');
  });

  test('has other commands relayed where the CLI does not enforce it, and runs them where they are confined', async () => {
    const relayed = await verdictOn('npm test', { ...enforced, isReadOnlyEnforced: false });
    expect([relayed.answer, relayed.offer]).toEqual([undefined, undefined]);
    expect(await decide('npm test', { ...enforced, action: { isConfined: true } })).toBe('allow');
  });
});
