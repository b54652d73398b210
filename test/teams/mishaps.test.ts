import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';
import { newNode, passing, runnable, teamOffice } from '../support/team.ts';

shareSupervisor();

test('what changes after the audit is named on the card, and what changes after the card is not committed unseen', async () => {
  const { turn, call, decide, write, git, script } = await teamOffice();
  await turn('do', 'greet', { files: { 'a.js': '1', 'b.js': '1' } }, newNode);
  await turn('review', 'greet', passing);
  write('a.js', 'untested');
  expect((await call('advance', { node: 'greet' })).gate.card.risk).toMatch(/since the audit: a\.js$/);

  write('b.js', 'unseen');
  await decide('approve');
  expect(git('log', '-1', '--format=%s')).toBe('Team');
  expect((await script(['team', 'status'])).stdout).toMatch(/greet: .*since the audit: b\.js\n.*team approve greet/);
  await decide('approve', 'greet');
  expect(git('show', 'HEAD:b.js')).toBe('unseen');
  expect((await script(['team', 'status'])).stdout).not.toContain('since the audit');
});

test('a blocked node says why, until it goes on', async () => {
  const { next, call, settled, script, turn } = await teamOffice();
  next('[[say Nothing.]]', '[[say Still nothing.]]');
  await call('dispatch', { department: 'do', node: 'greet', ...newNode });
  expect(await settled('greet')).toMatchObject({ state: 'blocked', cause: expect.stringContaining('no new report') });
  expect((await script(['team', 'status'])).stdout).toContain('greet: There is no new report');
  expect((await turn('do', 'greet', {})).cause).toBeUndefined();
});

test('a renamed project keeps its open gate, which the status line counts', async () => {
  ownSupervisor();
  const { turn, project, root, script } = await teamOffice();
  const { gate } = await turn(
    'do',
    'greet',
    { files: { 'src/app.js': '' }, ...runnable },
    { ...newNode, marks: ['runnable'] },
  );
  expect((await script(['status', '--tmux'])).stdout).toBe('◆1 ✓1');
  const cwd = join(root, 'renamed');
  renameSync(project, cwd);
  const { stdout } = await script(['team', 'status', '--json'], { cwd });
  renameSync(cwd, project);
  expect(JSON.parse(stdout)).toMatchObject({ cwd, gates: [{ gate_id: gate.gate_id }] });
});

test('a slip in a provider changes nothing, and a subfolder gets no second team', async () => {
  const { decide, script, project, git } = await teamOffice();
  await expect(decide('replace', 'do', '--provider', 'scriptd')).rejects.toThrow('Did you mean "scripted"?');
  expect(git('status', '--porcelain')).toBe('');
  const cwd = join(project, 'docs');
  const flags = ['--session-mode', 'manual', '--allow-without-foundation'];
  expect((await script(['team', 'init', ...flags], { cwd })).stderr).toContain('exists already');
  expect(existsSync(join(cwd, 'docs'))).toBe(false);
  expect((await script(['team', 'init', '--add-roles', 'test'], { cwd })).exitCode).toBe(0);
});
