import { describe, expect, test } from 'vitest';
import { parseSettings } from '../../src/settings/parse-settings.ts';
import { shellWord } from '../../src/text/shell-word.ts';
import { policyInProject } from './support/policy.ts';

const { root, cwd, verdictOn, decide } = policyInProject();

describe('allow rules', () => {
  const settings = { rules: { allow: ['npm test *', 'make', 'git commit *', "say 'a b' '*'", 'eval *'] } };

  test.each([
    'npm test',
    'npm test -- --grep "a b" src/*.ts $NAME',
    `'npm' "te"s\\t`,
    'make && npm test 2>&1 | tail -5',
    'cd src && (make; npm test) || make &',
    'npm test $(make) `make` <(make)',
    'npm test > out.log',
    'say "a b" \\*',
    `git commit -m "$(cat <<'EOF'\nFix it\n\nEOF\n)"`,
    `/bin/zsh -lc "npm test '"'$x'"'"`,
  ])('pass %j', async (command) => expect(await decide(command, { settings })).toBe('allow'));

  test.each([
    'npm',
    'npm testing',
    'npm $X',
    'make install',
    'make >/dev/null install',
    'say a b *',
    './make',
    '$MAKE',
    'ma\\\nke',
    'eval make',
    'X=1 make',
    'PATH=.; make',
    'make() { rm f; }; make',
    'for a in 1; do make; done',
    'make | sh',
    'make\nrm f',
    'npm test $(rm f)',
    'npm test "`rm f`"',
    'npm test `make \\`rm f\\``',
    'npm test ${x:-$(rm f)}',
    'npm test ${x@P}',
    'npm test $((x))',
    'npm test $x[PATH=1]',
    "npm test $'\\'; rm f #'",
    'npm test *(e:rm:)',
    'npm test > ../out',
    'npm test > $OUT',
    'npm test >! ../out',
    'npm test < ../secret',
    'cd .. && npm test',
    "make <<EOF\nEOF \nmake '\nEOF\nrm f #'",
    'make "',
    '',
  ])('do not pass %j', async (command) => expect(await decide(command, { settings })).toBe('ask'));

  test('apply in the tier ask too, but not to a command that leaves the sandbox', async () => {
    expect(await decide('npm test', { settings, tier: 'ask' })).toBe('allow');
    expect(await decide('npm test > out.log', { settings, tier: 'ask' })).toBe('ask');
    expect(await decide('npm test', { settings, tier: 'sandbox', action: { sandbox: 'outside' } })).toBe('ask');
  });

  test("of a project apply only in it, and are named by the project's key", async () => {
    const projects = { '~/project/src': { rules: { allow: ['make *'] } } };
    const { rule } = await verdictOn('cd src && make', { settings: { projects } });
    expect(rule).toBe('read-only command; projects.~/project/src.rules.allow: make *');
    expect(await decide('make', { settings: { projects } })).toBe('ask');
  });

  test.each([
    ['long', `npm test ${'a'.repeat(100_000)}`],
    ['deep', `${'( '.repeat(200)}make${' )'.repeat(200)}`],
    ['many', 'make\n'.repeat(201)],
    ['a long pipeline', `make${'|make'.repeat(19_000)}`],
    ['unclosed', '$(a "'.repeat(19_000)],
  ])(
    'ask at once past the limits: %s',
    async (_, command) => expect(await decide(command, { settings })).toBe('ask'),
    3000,
  );
});

describe("a project's exact list", () => {
  const settings = { projects: { [cwd]: { allow: ['npm test', 'make', 'echo $HOME', 'npm run *'] } } };

  test.each([
    'npm test',
    "/bin/bash -lc 'npm test'",
    '/bin/zsh -lc make',
    '/usr/bin/sh -c "npm test"',
    "/bin/sh -c 'echo $HOME'",
  ])('has %s', async (command) => expect(await decide(command, { settings })).toBe('allow'));

  test.each([
    'npm run build',
    'npm test -- --update',
    'npm test && make',
    'npm test\nrm -r x',
    "/bin/bash -lc 'npm test' && rm -r x",
    "/bin/bash -lc 'npm test' > f",
    '/bin/bash -lc npm test',
    "./bash -lc 'npm test'",
    "/tmp/bin/bash -lc 'npm test'",
    '/bin/sh -c "echo $HOME"',
  ])('lacks %j', async (command) => expect(await decide(command, { settings })).toBe('ask'));
});

describe('deny rules', () => {
  const rules = { allow: ['git *'], deny: ['git push *', 'rm -rf *', 'npm publish', 'cat .env'] };
  const inSandbox = { settings: { rules }, tier: 'sandbox', action: { isConfined: true } };

  test.each([
    'git push',
    '/usr/bin/git push origin',
    'git -C x -c a=b --no-pager push',
    `"g"it pu\\sh`,
    'X=1 git push',
    'env -u A B=1 git push',
    'command git push',
    'sudo -u root --preserve-env git push',
    'timeout -k 1 5 nice -n 2 git push',
    'timeout --signal KILL 5 git push',
    'time git push',
    'echo a | xargs -n 1 git push',
    'find . -exec git push \\;',
    `bash -euo pipefail -c "sh -c 'git push'"`,
    "bash <<'EOF'\ngit push\nEOF",
    'eval git push',
    "trap 'git push' EXIT",
    "watch 'git push'",
    'echo "$(git push)"',
    'echo `git push`',
    'echo ${x:-$(git push)}',
    'x=$(git push)',
    'cat <<EOF\n  $(git push)\nEOF',
    'cat <<EOF\n`git push`\nEOF',
    'cat <<EOF && git push\na\nEOF',
    'git >/dev/null push',
    'for a in 1 2; do git push; done',
    'if true; then git push; fi',
    'case a in a) git push;; esac',
    'f() { git push; }',
    'rm -fr x',
    'rm x -r -f',
    'npm --silent publish',
    'cat .env',
  ])('deny %j', async (command) => {
    expect(await decide(command, inSandbox)).toBe('deny');
    expect(await decide(`/bin/bash -lc ${shellWord(command)}`, { settings: { rules } })).toBe('deny');
  });

  test.each([
    '$GIT push',
    '$(which git) push',
    'gi? push',
    '{git,push}',
    'git $VERB',
    'gi\\\nt push',
    'eval "$X"',
    'bash -c "$X"',
    'echo git push | sh',
    'echo push | xargs git',
    "env -S 'git push'",
    'echo "',
  ])('ask about %j, which passes where there is no deny rule', async (command) => {
    expect(await decide(command, inSandbox)).toBe('ask');
    expect(await decide(command, { settings: { rules } })).toBe('ask');
    expect(await decide(command, { ...inSandbox, settings: {} })).toBe('allow');
  });

  test.each([
    'git commit -m push',
    'git stash push',
    'git --no-pager stash push',
    'echo git push',
    'command -v git push',
    'npm publish --dry-run',
    'rm -r "$DIR"',
    'cat src/*.ts',
    'for f in src/*.ts; do git add "$f"; echo "${f%.ts} $((1 + 2))"; done',
    'while read -r line; do echo $line; done < f',
    'if [ -f f ] && [[ $a == b* ]]; then echo "a$"; else exit 1; fi',
    'case "$1" in a|b) echo a;; *) echo b;; esac',
    'export A=1 B="$(pwd)"; C=(a b); X=$A npm test "${C[@]}" &>/dev/null',
    "cat > f <<'EOF'\ngit push $(git push)\nEOF",
    'cat > f <<EOF\n  $HOME $(date) \\$(git push)\nEOF\nnpm test',
    "python3 - <<'PY'\nprint('a')\nPY",
    `git commit -m "$(cat <<'EOF'\nDon't (ever) push\nEOF\n)"`,
    "find . -name '*.ts' -exec wc -l {} + | xargs -I{} echo {}",
    "printf $'a\\n'; bash build.sh",
    '[ -d src ] || mkdir src',
  ])('let %j pass in the sandbox', async (command) => expect(await decide(command, inSandbox)).toBe('allow'));

  test('win over the exact list and in a read-only task, and not in full', async () => {
    const settings = { projects: { [cwd]: { allow: ['git push'], rules } } };
    expect(await verdictOn('git push', { settings })).toMatchObject({
      answer: { decision: 'deny', reason: expect.stringContaining('`git push`') },
      rule: `projects.${cwd}.rules.deny: git push *`,
    });
    expect(await decide('git push', { settings, action: { cwd: root } })).toBe('deny');
    expect(await decide('cat .env', { settings, tier: 'full', access: 'read' })).toBe('deny');
    expect(await decide('git push', { settings, tier: 'full' })).toBe('allow');
  });
});

test.each([
  ['npm test -- --watch', ['npm test *']],
  ['npm run build && npx vitest run a | tail', ['npm run build *', 'npx vitest *']],
  ['git commit -m "a b"', ['git commit *']],
  ['python -m pytest -k a', ['python -m pytest *']],
  ['node scripts/build.js --fast', ['node scripts/build.js *']],
  ['node -e "a()"', ["node -e 'a()'"]],
  ['bash -c make', ['bash -c make']],
  ['sudo make install', ['sudo make install']],
  ['npx cowsay hi', ['npx cowsay hi']],
  ['npm exec a', ['npm exec a']],
  ['rm -r build', ['rm -r build']],
  ['git rebase main', ['git rebase main']],
  ["rm '*'", ["rm '*'"]],
  ['rm *', undefined],
  ['X=1 npm test', undefined],
  ['npm test > ../out', undefined],
])('for %j the person is offered %j', async (command, patterns) => {
  expect((await verdictOn(command)).offer?.patterns).toEqual(patterns);
  if (patterns) expect(await decide(command, { settings: { rules: { allow: patterns } } })).toBe('allow');
});

test.each([
  ['*', 'must begin with the name of a program'],
  ['npm run test:*', 'only as its last word'],
  ['git * push', 'only as its last word'],
  ['make && make install', 'must be one simple command'],
  ['CI=1 npm test', 'not with a variable'],
  ['echo "a', 'quote that is not closed'],
])('the pattern %j is refused', (pattern, fault) => {
  expect(() => parseSettings(JSON.stringify({ rules: { deny: [pattern] } }))).toThrow(fault);
});
