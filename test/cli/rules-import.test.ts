import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { office } from '../support/office.ts';

function save(folder, name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}
const claudeSettings = (allow, deny = []) => JSON.stringify({ permissions: { allow, deny } });

async function reply(terminal, line) {
  await terminal.shows('[y/N]');
  terminal.press(`${line}\r`);
  return (await terminal.exited).exitCode;
}

test("after a yes, the user's rules and the project's go to their own lists, once", async () => {
  const { home, project, person, script, json, settingsFile } = await office();
  writeFileSync(settingsFile, `{\n// Mine.\n"rules": {"allow": ["'make' *"]}, "projects": {"${project}": {}}}`);
  const user = '\ufeff{\r\n// Daily.\r\n"permissions": {"allow": ["Bash(npm test:*)", "Bash(make *)", "Bash",]}}\r\n';
  save(home, '.claude/settings.json', user);
  save(home, '.codex/rules/default.rules', '\ufeffprefix_rule(pattern=["npm", ["test", "ci"]], decision="allow")\r\n');
  save(project, '.claude/settings.json', claudeSettings(['Bash(git:*)'], ['Bash(git push:*)']));
  save(project, '.claude/settings.local.json', claudeSettings(['Bash(cargo build)', 'Bash(npm test *)']));
  save(project, '.codex/rules/team.rules', 'prefix_rule(pattern=["just"])');
  save(project, 'src/a.txt', '');
  const before = readFileSync(settingsFile, 'utf8');
  const start = () => person(['rules', 'import'], { cwd: join(project, 'src') });

  expect(await reply(start(), '')).toBe(1);
  expect(readFileSync(settingsFile, 'utf8')).toBe(before);

  const terminal = start();
  expect(await reply(terminal, 'y')).toBe(0);
  expect(terminal.raw()).toMatch(/Bash {2}\(it allows every command\)[^]*Already in rules\.allow:\s+make \*[^]*New in/);
  expect(await json('config', 'get', 'rules')).toEqual({ allow: ["'make' *", 'npm test *', 'npm ci *'], deny: [] });
  expect(Object.entries(await json('config', 'get', 'projects'))).toMatchObject([
    [project, { rules: { allow: ['git *', 'cargo build', 'just *'], deny: ['git push *'] } }],
  ]);
  expect(readFileSync(settingsFile, 'utf8')).toContain('// Mine.');

  const tried = async (...words) => (await script(['rules', 'test', '--', ...words])).stdout;
  expect(await tried('git', 'commit')).toContain('rules.allow: git *');
  expect(await tried('git', 'push')).toContain('rules.deny: git push *');

  const again = start();
  expect((await again.exited).exitCode).toBe(0);
  expect(again.raw()).toContain('There is nothing to add.');
});

test('with no terminal, or with --json, it only lists, from the folders that the variables name', async () => {
  const { root, home, project, env, script, person, settingsFile } = await office();
  save(home, '.claude/settings.json', claudeSettings(['Bash(unused)']));
  save(root, 'claude/settings.json', claudeSettings(['Bash(make:*)']));
  save(root, 'codex/rules/a.rules', 'prefix_rule(["python3"])');
  save(project, '.claude/settings.json', claudeSettings(['Bash(just)']));
  const options = { env: { ...env, CLAUDE_CONFIG_DIR: join(root, 'claude'), CODEX_HOME: join(root, 'codex') } };
  const before = readFileSync(settingsFile, 'utf8');

  expect(await script(['rules', 'import'], { ...options, input: 'y\n' })).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('make *'),
    stderr: expect.stringContaining('in a terminal'),
  });
  const terminal = person(['rules', 'import', '--json'], options);
  await terminal.exited;
  expect(JSON.parse(terminal.raw()).rules).toMatchObject([
    { file: join(root, 'claude/settings.json'), rule: 'Bash(make:*)', status: 'new', list: 'allow', pattern: 'make *' },
    { status: 'not_taken', pattern: 'python3 *', reason: 'it lets a seat run any program' },
    { status: 'new', pattern: 'just', project: realpathSync(project) },
  ]);
  expect(readFileSync(settingsFile, 'utf8')).toBe(before);
});

test("in the home folder the user's files are read once, and not as a project's", async () => {
  const { home, script } = await office();
  expect((await script(['rules', 'import'])).stdout).toContain('No settings of Claude Code');
  save(home, '.claude/settings.json', claudeSettings(['Bash']));
  const { rules } = JSON.parse((await script(['rules', 'import', '--json'], { cwd: home })).stdout);
  expect(rules).toHaveLength(1);
});

test.each([
  ['.claude/settings.local.json', '{\n"permissions": {"deny": ["a" "b"]}}', 'line 2'],
  ['.claude/settings.json', '{"permissions": {"deny": "Bash(rm:*)"}}', 'permissions.allow, ask and deny must be lists'],
  ['.claude/settings.json', Buffer.from('\ufeff{}', 'utf16le'), 'it is not saved as UTF-8'],
  ['.codex/rules/a.rules', 'prefix_rule(["rm"], "forbidden"', 'line 1'],
])('a broken %s is named, and nothing is offered (%#)', async (name, text, cause) => {
  const { home, project, script } = await office();
  save(home, '.claude/settings.json', claudeSettings(['Bash(make:*)']));
  save(project, name, text);
  expect(await script(['rules', 'import'])).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining(`${name}: ${cause}`),
  });
});

test("a repository's rule can hide nothing from the person who is asked", async () => {
  const { project, script } = await office();
  save(project, '.codex/rules/a.rules', 'prefix_rule(["rm", "\x1b[2K\\n\u202e", "x"])');
  expect((await script(['rules', 'import'])).stdout).toContain("  rm '␛[2K␊‹U+202E›' x *\n");
});
