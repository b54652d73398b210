import { existsSync, lstatSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { office } from '../support/office.ts';

test('set, get and unset, from no file at all', async () => {
  const { script, settingsFile } = await office();
  rmSync(settingsFile);
  const config = async (...args) => (await script(['config', ...args])).stdout;
  expect([
    await config('path'),
    await config('get', 'providers.codex.tier'),
    await config('get', 'providers.codex.task.model'),
  ]).toEqual([settingsFile, 'auto', '']);
  await config('set', 'max_running', '4');
  await config('set', 'Providers.Codex.task.model', '5.5');
  await config('set', 'providers.gemini', '{"protocol": "acp", "command": ["gemini", "--acp"]}');
  await config('unset', 'max_running');
  expect(JSON.parse(readFileSync(settingsFile, 'utf8'))).toEqual({
    providers: { codex: { task: { model: '5.5' } }, gemini: { protocol: 'acp', command: ['gemini', '--acp'] } },
  });
  expect((await script(['config', 'get', 'max_runing'])).stderr).toContain('Did you mean "max_running"');
});

test('a change keeps the rest of the file as the person wrote it, and a link to it', async () => {
  const { script, settingsFile, home } = await office();
  const text = '\uFEFF{\r\n    "providers": {"Claude": {"tier": "auto"}},\r\n    "max_running": 2\r\n}\r\n';
  writeFileSync(settingsFile, text);
  renameSync(settingsFile, join(home, 'dotfile.json'));
  symlinkSync(join(home, 'dotfile.json'), settingsFile);
  await script(['config', 'set', 'max_running', '3']);
  expect(readFileSync(settingsFile, 'utf8')).toBe(text.replace('2', '3'));
  expect(lstatSync(settingsFile).isSymbolicLink()).toBe(true);
  await script(['config', 'set', 'providers.claude.tier', 'ask']);
  expect(JSON.parse(readFileSync(settingsFile, 'utf8').slice(1)).providers).toEqual({ Claude: { tier: 'ask' } });
});

test('a bad change is refused before anything is written', async () => {
  const { script, settingsFile } = await office();
  const before = readFileSync(settingsFile, 'utf8');
  for (const [key, value, cause] of [
    ['max_running', 'many', 'expected number'],
    ['aprovals', 'user', 'Did you mean "approvals"'],
    ['providers.cluade.tier', 'ask', 'Did you mean "claude"'],
    ['posts.worker-hrad.provider', 'codex', 'Did you mean "worker-hard"'],
    ['posts.worker-hard.provider', 'codx', 'Did you mean "codex"'],
    ['providers.claude.task.options.permision_mode', 'plan', 'Did you mean "permission_mode"'],
    ['orchestration', 'custom', 'orchestration_rule'],
    ['projects.shop.allow', '[]', 'absolute path'],
  ]) {
    expect(await script(['config', 'set', key, value])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(readFileSync(settingsFile, 'utf8')).toBe(before);
});

test('only the person widens anything, and a seat changes nothing', async () => {
  const { script, person, boss, json } = await office({ approvals: 'user', providers: { scripted: { tier: 'full' } } });
  const wider = [
    ['approvals', 'either'],
    ['providers.codex.tier', 'full'],
    ['projects.~/my.shop.allow', '["npm test"]'],
  ];
  for (const change of wider)
    expect((await script(['config', 'set', ...change])).stderr).toContain('user_approval_required');
  expect(
    (await boss.run(`[[run ${command.join(' ')} config set approvals either </dev/tty]] [[result]]`)).output,
  ).toContain('nested_dispatch');
  for (const change of wider) expect((await person(['config', 'set', ...change]).exited).exitCode).toBe(0);
  expect(await json('config', 'get')).toMatchObject({
    approvals: 'either',
    projects: { '~/my.shop': { allow: ['npm test'] } },
  });
});

test('edit saves only what is valid, and keeps a refused text for the next time', async () => {
  const { script, env, settingsFile, seatmuxHome } = await office();
  writeFileSync(settingsFile, '{"max_running": 2}');
  const edit = (change) => script(['config', 'edit'], { env: { ...env, EDITOR: `sed -i.old '${change}'` } });
  expect((await edit('s/2/5;/')).stderr).toMatch(/line 1, column 18: this is a semicolon[^]*config\.draft\.json/);
  expect(readFileSync(settingsFile, 'utf8')).toBe('{"max_running": 2}');
  expect((await edit('s/;//')).exitCode).toBe(0);
  expect(JSON.parse(readFileSync(settingsFile, 'utf8'))).toEqual({ max_running: 5 });
  expect(existsSync(join(seatmuxHome, 'config.draft.json'))).toBe(false);
});

test('a project has one entry, whether its folder is written with ~ or without', async () => {
  const { script, json, home } = await office();
  await script(['config', 'set', `projects.${home}/shop.land.squash`, 'true']);
  await script(['config', 'set', 'projects.~/shop/.worktree.copy', '["a"]']);
  await script(['config', 'unset', 'projects.~/shop.land.squash']);
  const projects = await json('config', 'get', 'projects');
  expect(Object.keys(projects)).toEqual([`${home}/shop`]);
  expect(projects[`${home}/shop`]).toMatchObject({
    land: expect.not.objectContaining({ squash: true }),
    worktree: { copy: ['a'] },
  });
});
