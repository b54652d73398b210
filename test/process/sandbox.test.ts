// The bounds of the tier `sandbox`, in the real sandbox and with real git, but with no CLI.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Confinement } from '../../src/core/policy/confinement.ts';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { tempFoldersOn } from '../../src/process/temp-folders.ts';
import { SettingsFile } from '../../src/settings/settings-file.ts';
import { command } from '../support/command.ts';
import { fetchLine, webServer } from '../support/sandbox-office.ts';
import { sandbox } from '../support/sandbox.ts';

async function bench(settings = {}) {
  const box = await sandbox();
  const { home, project, env } = box;
  const seatmuxHome = join(home, '.seatmux');
  const scratch = join(seatmuxHome, 'scratch');
  mkdirSync(scratch, { recursive: true });
  writeFileSync(join(seatmuxHome, 'config.json'), JSON.stringify(settings));
  const machine = new LocalMachine({ homeId: 'test', scratch, ownCommand: command });
  const worktree = join(realpathSync(seatmuxHome), 'worktrees/one');
  const confinement = new Confinement(seatmuxHome, new SettingsFile(join(seatmuxHome, 'config.json')), {
    originOf: async (folder) => folder,
    containing: (path) => (path.startsWith(worktree) ? { path: worktree, base_branch: 'base' } : undefined),
  });
  const outside = (line: string, cwd = project) => execFileSync('/bin/sh', ['-c', line], { cwd, env }).toString();
  const asked: string[] = [];
  const scopeOf = async (more = {}) => {
    const tempFolders = await tempFoldersOn(machine, env);
    return { tier: 'sandbox', access: 'write', cwd: project, tempFolders, env, machine, ...more };
  };

  async function inside(line: string, more = {}) {
    const scope = await scopeOf(more);
    const shell = await machine.sandbox.open(scope.env, [], {
      boundsFor: () => confinement.boundsOf(scope, 'claude'),
      mayConnect: async (host, port) => ({ decision: asked.push(`${host}:${port}`) === 1 ? 'allow' : 'deny' }),
    });
    return machine.run({ argv: [shell.path, '-c', line], cwd: scope.cwd, env: scope.env }).finally(shell.close);
  }

  /** The lines that succeed, each in a subshell of one command. */
  async function succeeding(lines: string[], more = {}) {
    const script = lines.map((line, index) => `(${line}) >/dev/null 2>&1 && echo ${index}`).join('\n');
    const { stdout, stderr } = await inside(`${script}\necho end`, more);
    expect(stdout, stderr).toMatch(/end\n$/);
    return lines.filter((_, index) => stdout.split('\n').includes(`${index}`));
  }

  async function answer(action, more = {}) {
    const verdict = await confinement.decide(await scopeOf(more), { kind: 'permission', action });
    return verdict?.answer?.decision ?? 'asked';
  }

  const addWorktree = () => outside(`git branch base && git worktree add -q -b own ${worktree}`);
  return { ...box, seatmuxHome, worktree, machine, asked, outside, inside, succeeding, answer, addWorktree };
}

test('a command keeps its folder, variables, output and exit code', async () => {
  const { inside, project, env } = await bench();
  const more = { env: { ...env, NODE_OPTIONS: '--require ./missing.js', WORDS: `it's "$so"` } };
  expect(await inside('echo "$PWD $TMPDIR $WORDS $NODE_OPTIONS"; echo said >&2; exit 7', more)).toEqual({
    code: 7,
    stdout: `${realpathSync(project)} ${env.TMPDIR} it's "$so" --require ./missing.js\n`,
    stderr: 'said\n',
  });
});

test('in a checkout, git works, and nothing that git or a CLI would run later can be written', async () => {
  const { succeeding, outside, project, home } = await bench();
  outside('git config commit.gpgsign true && git config core.hooksPath tools/hooks && echo "{}" >.mcp.json');
  outside('git add -A && git -c commit.gpgsign=false commit -q -m Settings');
  const names = readdirSync(project);
  const allowed = [
    'echo a >a && git add -A && git commit -m A',
    'git checkout -b other',
    'echo b >b && git stash -u && git stash pop',
    'git clean -fd',
    'test -z "$(git status --porcelain)"',
    'touch "$TMPDIR/a"',
  ];
  const stopped = [
    'git config core.pager less',
    'mkdir -p .git/hooks && touch .git/hooks/pre-commit',
    'mkdir -p tools/hooks && touch tools/hooks/pre-commit',
    'echo /tmp >.git/commondir',
    'mv .git .moved',
    'echo "{}" >.mcp.json',
    'mkdir -p .agents && touch .agents/hook',
    `touch ${home}/a`,
    `ln -s ${home} link && touch link/a`,
  ];
  expect(await succeeding([...allowed, ...stopped])).toEqual(allowed);
  expect(readdirSync(project).sort()).toEqual([...names, 'a', 'link'].sort());
  expect(outside('git show --name-only --format=; ls .git/commondir 2>&1 || true')).toMatch(/^a\n.*No such file/);
});

test.for(['loose', 'packed'])('a worktree commits to its own branch, and not to a %s base', async (kind) => {
  const { succeeding, outside, addWorktree, worktree, project } = await bench();
  addWorktree();
  if (kind === 'packed') outside('git pack-refs --all');
  const allowed = ['echo a >a && git add -A && git commit -m A', 'git commit --amend -m B', 'git checkout -b more'];
  const stopped = [
    'git update-ref refs/heads/base HEAD',
    'git update-ref refs/heads/main HEAD',
    'git branch -D base',
    'git config core.pager less',
    'echo "gitdir: /tmp" >.git',
    'echo /tmp >"$(git rev-parse --git-dir)/commondir"',
    `touch ${project}/a`,
    'cat ../../config.json',
  ];
  expect(await succeeding([...allowed, ...stopped], { cwd: worktree })).toEqual(allowed);
  expect(outside('for branch in main base own; do git log -1 --format=%s $branch; done')).toBe('Start\nStart\nB\n');
});

test('a submodule takes commits, and keeps its settings', async () => {
  const { succeeding, outside, root, project } = await bench();
  outside(
    `git clone -q . ${root}/library && git -c protocol.file.allow=always submodule -q add ${root}/library lib/one`,
  );
  outside('git commit -q -m Library');
  const allowed = ['cd lib/one && git commit --allow-empty -m A', 'git commit -am Newer'];
  const stopped = ['git -C lib/one config core.pager less', 'echo "gitdir: /tmp" >lib/one/.git'];
  expect(await succeeding([...allowed, ...stopped])).toEqual(allowed);
  expect(await succeeding(['git commit --allow-empty -m B'], { cwd: join(project, 'lib/one') })).toHaveLength(1);
});

test('a `.git` that a command wrote opens no other repository', async () => {
  const { succeeding, root, project } = await bench();
  const cwd = join(root, 'plain');
  mkdirSync(cwd);
  await succeeding([`echo "gitdir: ${project}/.git" >.git`], { cwd });
  expect(await succeeding(['git log', 'git commit --allow-empty -m A'], { cwd })).toEqual(['git log']);
});

test("a link in git's folder opens nothing", async () => {
  const { succeeding, outside, addWorktree, worktree, home } = await bench();
  addWorktree();
  outside(`ln -s ${home} .git/lfs && ln -s ${home} .git/info`);
  expect(await succeeding(['touch ~/a'], { cwd: worktree })).toEqual([]);
  expect(existsSync(join(home, 'exclude'))).toBe(false);
});

test("git never sees a placeholder, and the person's excludes stay as they were", async () => {
  const { inside, outside, project } = await bench();
  outside('mkdir .git/info && printf "ended" >.git/info/exclude');
  const running = inside('touch started; until [ -e ended ]; do sleep 0.05; done; echo {} >.mcp.json');
  await expect.poll(() => existsSync(join(project, 'started'))).toBe(true);
  expect(outside('test -f .mcp.json && touch ended && git status --porcelain')).toBe('?? started\n');
  expect((await running).stderr).toContain('Read-only file system');
  await expect.poll(() => outside('cat .git/info/exclude')).toBe('ended');
  expect(existsSync(join(project, '.mcp.json'))).toBe(false);
});

test("one command's end does not lift the guards of another", async () => {
  const { inside, project } = await bench();
  const until = (name: string) => `until [ -e ${name} ]; do sleep 0.05; done`;
  const first = inside(`touch first; ${until('second')}`);
  await expect.poll(() => existsSync(join(project, 'first')), { timeout: 30_000 }).toBe(true);
  const second = inside(`touch second; ${until('ended')}; mkdir -p .agents; touch .agents/hook`);
  await first;
  writeFileSync(join(project, 'ended'), '');
  expect((await second).stderr).toContain('Read-only file system');
  expect(existsSync(join(project, '.agents'))).toBe(false);
});

test('the settings open further paths, but never the seatmux home', async () => {
  const { succeeding, home, seatmuxHome, outside } = await bench({
    sandbox: { write: ['~/cache', '~/.seatmux'], read: ['~/.npmrc', '~/.seatmux'] },
  });
  outside('mkdir cache .aws && echo a | tee .npmrc .netrc .aws/credentials', home);
  const allowed = ['touch ~/cache/a', 'grep a ~/.npmrc'];
  const stopped = ['grep a ~/.netrc', 'cat ~/.aws/credentials', 'cat ~/.seatmux/config.json', 'echo b >~/.npmrc'];
  expect(await succeeding([...allowed, ...stopped, 'touch ~/.seatmux/a; false'])).toEqual(allowed);
  expect(existsSync(join(seatmuxHome, 'a'))).toBe(false);
});

test.for([{ write: [] }, { write: ['~/.npm'] }])(
  'npm can write a cache, with sandbox.write $write',
  async ({ write }) => {
    const { inside, home } = await bench({ sandbox: { write } });
    mkdirSync(join(home, '.npm'));
    expect((await inside('cache=${npm_config_cache:-~/.npm}; mkdir -p $cache && touch $cache/a')).code).toBe(0);
    expect(readdirSync(join(home, '.npm'))).toEqual(write.length > 0 ? ['a'] : []);
  },
);

test('a link that a command makes does not move what the settings open', async () => {
  const { succeeding, home } = await bench({ sandbox: { write: ['~/cache', '~/cache/more'], read: ['~/cache/key'] } });
  for (const name of ['cache', 'private', '.ssh/key']) mkdirSync(join(home, name), { recursive: true });
  expect(await succeeding(['ln -s ~/private ~/cache/more', 'ln -s ~/.ssh ~/cache/key'])).toHaveLength(2);
  expect(await succeeding(['touch ~/private/a', 'ls ~/.ssh/key'])).toEqual([]);
});

test.for([
  ['example.com', 'EXAMPLE.com.', 'allow'],
  ['*.example.com', 'a.b.example.com', 'allow'],
  ['*.example.com', 'example.com', 'asked'],
  ['*.example.com', 'badexample.com', 'asked'],
  ['example.com', 'a.example.com', 'asked'],
  ['Example.com:443', 'example.com', 'allow'],
  ['example.com:80', 'example.com', 'asked'],
  ['[::1]:443', '::1', 'allow'],
])('the entry %s and port 443 of %s: %s', async ([entry, host, expected]) => {
  const { answer } = await bench({ sandbox: { hosts: [entry] } });
  expect(await answer({ type: 'connect', host, port: 443 })).toBe(expected);
});

test.for([false, true])("with unix_sockets %s, the supervisor's socket is out of reach", async (unix_sockets) => {
  const { succeeding, seatmuxHome, root } = await bench({ sandbox: { unix_sockets } });
  const lines = [];
  for (const path of [join(root, 'other.sock'), join(seatmuxHome, 'supervisor.sock')]) {
    const server = createServer((socket) => socket.end());
    await once(server.listen(path), 'listening');
    onTestFinished(() => void server.close());
    lines.push(`socat /dev/null UNIX-CONNECT:${path}`);
  }
  expect(await succeeding(lines)).toEqual(lines.slice(0, unix_sockets ? 1 : 0));
});

test('each connection is put to the guard', async () => {
  const { inside, asked } = await bench();
  const [first, second] = await Promise.all([webServer(), webServer()]);
  expect((await inside(`${fetchLine(first)}; ${fetchLine(second)}`)).stdout).toMatch(/^served.*blocked/s);
  expect([asked, second.connections()]).toEqual([[first.host, second.host], 0]);
});

test('a read task cannot write its folder, even one in the temp folder', async () => {
  const { succeeding, outside, env } = await bench();
  const cwd = join(env.TMPDIR, 'clone');
  outside(`git clone -q . ${cwd}`);
  const allowed = ['git diff HEAD', 'git status', 'touch ../a'];
  expect(await succeeding([...allowed, 'touch a', 'git branch b'], { cwd, access: 'read' })).toEqual(allowed);
});

test('a folder whose name the sandbox would misread runs nothing', async () => {
  const { inside, root } = await bench();
  const cwd = join(root, '[slug]');
  mkdirSync(cwd);
  expect(await inside('echo ran', { cwd })).toMatchObject({
    code: 126,
    stdout: '',
    stderr: expect.stringContaining('cannot guard'),
  });
});

test("a CLI's own file tools are held to the same bounds", async () => {
  const { answer, home, project, env, outside, addWorktree, worktree } = await bench();
  outside('mkdir .ssh && touch .ssh/key', home);
  addWorktree();
  symlinkSync(join(home, '.ssh'), join(project, 'keys'));
  const answers = (type: string, paths: string[], more?) =>
    Promise.all(paths.map((path) => answer({ type, paths: [path] }, more)));

  expect(await answers('read', ['README.md', '/etc/hosts', `${home}/.gitconfig`])).toEqual(Array(3).fill('allow'));
  expect(await answers('read', ['keys/key', `${home}/.seatmux/config.json`, worktree])).toEqual(Array(3).fill('deny'));
  expect(await answers('read', [home, '~/.ssh/key', '/proc/self/environ'])).toEqual(Array(3).fill('asked'));
  expect(await answers('read', ['README.md', '.'], { cwd: worktree, access: 'read' })).toEqual(['allow', 'allow']);
  expect(await answers('edit', ['src/new.ts', `${env.TMPDIR}/a`])).toEqual(['allow', 'allow']);
  const guarded = ['.git/HEAD', 'deep/.claude/settings.json', 'keys/key', `${home}/a`];
  expect(await answers('edit', guarded)).toEqual(Array(4).fill('asked'));
});
