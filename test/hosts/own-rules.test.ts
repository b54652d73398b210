import { describe, expect, test } from 'vitest';
import { claudeRules } from '../../src/hosts/rules/claude-rules.ts';
import { codexRules } from '../../src/hosts/rules/codex-rules.ts';
import { planImport } from '../../src/hosts/rules/import-plan.ts';

const claude = (permissions, project?) =>
  claudeRules(JSON.stringify({ permissions })).map((rule) => ({ ...rule, file: 'settings.json', project }));
const codex = (text) => codexRules(text).map((rule) => ({ ...rule, file: 'default.rules' }));
const plan = (...found) =>
  planImport(found.flat(), () => []).map(({ list, pattern, reason, project }) =>
    reason ? `no: ${reason}` : `${list} ${pattern}${project ? ` in ${project}` : ''}`,
  );
const refused = (reason) => expect.stringMatching(new RegExp(`^no: .*${reason}`));

describe("Claude Code's allow rule", () => {
  test.each([
    ['npm test:*', 'npm test *'],
    ['npm test *', 'npm test *'],
    ['npm run test:unit', 'npm run test:unit'],
    ['git  log HEAD~1', "git log 'HEAD~1'"],
    [`git commit -m "it's done":*`, `git commit -m 'it'\\''s done' *`],
    ['grep \\* a\\ b ""', "grep '*' 'a b' ''"],
    ['echo "\\(x\\)"', "echo '(x)'"],
    ['python -m pytest:*', 'python -m pytest *'],
    ['uv run pytest:*', 'uv run pytest *'],
    ['timeout 60 make:*', 'timeout 60 make *'],
    ['bash scripts/ci.sh', 'bash scripts/ci.sh'],
    ['node --version', 'node --version'],
  ])('Bash(%s) becomes %s', (rule, pattern) => {
    expect(plan(claude({ allow: [`Bash(${rule})`, 'Read(./src/**)', 'mcp__seatmux'] }))).toEqual([`allow ${pattern}`]);
  });

  test.each([
    ['every command', ['Bash', 'Bash()', 'Bash(*)', 'Bash(:*)']],
    ['last word', ['Bash(git * main)', 'Bash(ls*)', 'Bash(* --help)', 'Bash(git commit -m "*")', 'Bash(rm *.o:*)']],
    ['simple command', ['Bash(cd a && make)', 'Bash(ls | wc:*)', 'Bash(echo $HOME)', 'Bash(a > b)', 'Bash(~/bin/a)']],
    ['simple command', ['Bash(echo "$(id)")', 'Bash(a\nb)', "Bash(echo 'a)", 'Bash(ls a?)']],
    ['simple command', ['Bash(done)', 'Bash(do echo:*)', 'Bash(for f in a b)']],
    ['variable', ['Bash(CI=1 npm test:*)']],
    ['script to a shell', ['Bash(sh -c "make; id")']],
    [
      'any program',
      ['Bash(bash:*)', 'Bash(/usr/bin/python3.12 *)', 'Bash(node -e:*)', 'Bash(bash -c:*)', 'Bash(npx:*)'],
    ],
    ['any program', ['Bash(sudo -u root:*)', 'Bash(env A=1 sh:*)', 'Bash(timeout 5:*)', 'Bash(uv run python:*)']],
  ])('is not taken, and the reason names "%s": %j', (reason, allow) => {
    expect(plan(claude({ allow }))).toEqual(allow.map(() => refused(reason)));
  });
});

describe("Codex's rules", () => {
  test('give a pattern for each alternative, and allow by default', () => {
    const text = String.raw`
# prefix_rule(pattern=["commented"])
prefix_rule(
    pattern = ["gh", ["pr", 'issue'], ["view", "list"],],  # a ) and a " in a comment
    justification = """Reads "only" (mostly""",
    match = [["gh", "pr", "view"]],
)
host_executable(name = "git", paths = ["/usr/bin/git"])
prefix_rule(["rg", "a \"b\" #", r"\d", "*"], "allow")`;
    expect(plan(codex(text.replaceAll('\n', '\r\n')))).toEqual([
      ...['pr view', 'pr list', 'issue view', 'issue list'].map((words) => `allow gh ${words} *`),
      String.raw`allow rg 'a "b" #' '\d' '*' *`,
    ]);
  });

  test('are not taken where they are computed, also from inside a block', () => {
    const text =
      'if False:\n  prefix_rule(["rm"])\n\n# Still inside.\n  prefix_rule(["mv"])\nprefix_rule(GIT + ["log"])\nprefix_rule(["make"])';
    expect(plan(codex(text))).toEqual([refused('literal'), refused('literal'), 'allow make *']);
  });

  test('are all held back by a computed rule that may narrow them', () => {
    const text = 'prefix_rule(["git"])\nfor name in RISKY:\n  prefix_rule(["git", name], decision = "forbidden")\n';
    expect(plan(codex(text))).toEqual([refused('for name in RISKY.*may narrow it')]);
  });

  test.each([
    ['prefix_rule(["a"])\nprefix_rule(["b"]', 'line 2: a bracket is not closed'],
    ['\n\nprefix_rule(["a])', 'line 3: a quote is not closed'],
  ])('name the line of a fault in %j', (text, message) => {
    expect(() => codexRules(text)).toThrow(message);
  });
});

describe('a rule that narrows an allow rule', () => {
  const git = { allow: ['Bash(git:*)', 'Bash(git status)', 'Bash(make:*)'] };

  test('comes with it if it denies, each to its own place, and a deny rule that narrows nothing stays behind', () => {
    const forbidden = codex('prefix_rule(pattern=["git", "reset"], decision="forbidden")');
    expect(plan(claude(git), claude({ deny: ['Bash(git push:*)', 'Bash(rm:*)'] }, '/shop'), forbidden)).toEqual([
      ...['allow git *', 'allow git status', 'allow make *'],
      ...['deny git push * in /shop', 'deny git reset *'],
    ]);
  });

  test.each([
    [claude({ ask: ['Bash(git push:*)'] }), 'no rules that ask'],
    [codex('prefix_rule(pattern=["git", "push"], decision="prompt")'), 'no rules that ask'],
    [claude({ deny: ['Bash(git * --force)'] }), 'no pattern expresses'],
    [claude({ deny: ['Bash(git pu*)'] }), 'no pattern expresses'],
  ])('keeps it out if it cannot come too (%#)', (narrowing, reason) => {
    expect(plan(claude(git), narrowing)).toEqual([refused(reason), 'allow git status', 'allow make *']);
  });

  test('keeps all out if it is about every command, and is named if it is about files', () => {
    expect(plan(claude({ ...git, ask: ['Bash'] }))).toEqual(git.allow.map(() => refused('Bash may narrow it')));
    expect(plan(claude({ allow: ['Bash(cat:*)'], deny: ['Read(.env)', 'WebFetch'] }))).toEqual([
      'allow cat *',
      refused('no rules about files'),
    ]);
  });
});
