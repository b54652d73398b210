// Rules from the person's point of view: in tasks, in the dialog, and on the command line.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { office, onlyClis } from '../support/office.ts';
import { fetchLine, sandboxOffice, webServer } from '../support/sandbox-office.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

const projectsIn = (file: string) => JSON.parse(readFileSync(file, 'utf8')).projects;
const commit = (message: string) => `[[run git commit --allow-empty -m ${message}]]`;

test.each(['scripted', 'claude', 'codex'])(
  '%s is answered by rules, and each answer names its rule',
  async (provider) => {
    const { boss, script, decisions, project } = await office({ rules: { allow: ['touch *'], deny: ['touch b'] } });
    const brief = '[[run git log --oneline | head -1]] [[run touch a]] [[write c x]] [[run env touch b]]';
    const task = await boss.start(brief, { provider });
    expect((await boss.result(task)).files_changed).toEqual(['a', 'c']);
    expect(existsSync(join(project, 'b'))).toBe(false);
    expect(await decisions(task)).toMatchObject([
      { by: 'supervisor', decision: 'allow', rule: 'read-only command' },
      { by: 'supervisor', decision: 'allow', rule: 'rules.allow: touch *' },
      { by: 'supervisor', decision: 'allow', rule: 'tier auto' },
      { by: 'supervisor', decision: 'deny', rule: 'rules.deny: touch b', reason: expect.stringContaining('forbid') },
    ]);
    expect((await script(['show', task.invocation_id])).stdout).toMatch(/touch a.* \(rules\.allow: touch \*\)/);
  },
);

test('a check goes by the rules, and a deny rule stops a check and a set-up command whoever wrote them', async () => {
  const rules = { allow: ['touch *'], deny: ['mkdir *'] };
  const { boss, script, configure, decisions, project } = await office({ rules });
  const passed = await boss.run('x', { check: 'touch checked' });
  expect(passed.outcome).toBe('passed');
  expect(await decisions(passed)).toMatchObject([{ tool_name: 'check', rule: 'rules.allow: touch *' }]);

  const denied = JSON.parse((await script(['run', 'scripted', 'x', '--check', 'mkdir made', '--json'])).stdout);
  expect(denied).toMatchObject({ outcome: 'check_failed', warnings: [expect.stringContaining('rules.deny: mkdir *')] });
  expect(existsSync(join(project, 'made'))).toBe(false);

  configure({ rules, projects: { [project]: { worktree: { setup: 'mkdir made' } } } });
  const unready = await boss.result(await boss.start('x', { worktree: true }));
  expect(unready).toMatchObject({
    status: 'failed',
    error: { message: expect.stringContaining('rules.deny: mkdir *') },
  });
  expect(await decisions(unready)).toMatchObject([{ tool_name: 'setup', decision: 'deny' }]);
  expect(existsSync(join(unready.worktree.path, 'made'))).toBe(false);
});

test('the dialog allows a pattern for one task, and then for the project', async () => {
  const { boss, room: openRoom, decisions, settingsFile, project } = await office();
  const room = openRoom();
  const first = await boss.start(`${commit('one')} ${commit('two')}`);
  await boss.prompt(first);
  const second = await boss.start(commit('three'));
  await boss.prompt(second);
  const third = await boss.start(commit('four'));
  await room.shows(/2 more waiting[^]*-m one[^]*Pattern: git commit \* +\(allow it: T in this task[^]*y allow/);
  room.press('T');
  await expect.poll(() => decisions(first)).toMatchObject([{ by: 'user' }, { rule: 'this task: git commit *' }]);
  expect([projectsIn(settingsFile), await decisions(second)]).toEqual([undefined, []]);

  await room.shows(/-m three[^]*H in this project[^]*y allow/);
  room.press('H');
  await expect.poll(() => decisions(third)).toHaveLength(1);
  const root = realpathSync(project);
  expect(projectsIn(settingsFile)).toEqual({ [root]: { rules: { allow: ['git commit *'] } } });
  expect(await decisions(third)).toMatchObject([{ rule: `projects.${root}.rules.allow: git commit *` }]);
});

test('seatmux allow shows the pattern before it adds it, and only to the person', async () => {
  const { boss, person, script, decisions, settingsFile, project } = await office();
  const task = await boss.start(`${commit('one')} ${commit('two')} [[run touch a]] [[run X=1 touch b]]`);
  const { prompt_id, ids } = await boss.prompt(task);
  await person(['prompts']).shows('also allows: git commit *');
  expect((await script(['allow', prompt_id, '--always', '--yes'])).stderr).toContain('user_approval_required');
  await boss.refusal('answer_prompt', { ...ids, decision: 'allow', patterns_for: 'task' });

  for (const [reply, exitCode] of [['n', 1] as const, ['y', 0] as const]) {
    const terminal = person(['allow', prompt_id, '--task']);
    await terminal.shows(/rest of this task:\s+│ git commit \*\s+Continue/);
    expect(await decisions(task)).toEqual([]);
    terminal.press(`${reply}\r`);
    expect((await terminal.exited).exitCode).toBe(exitCode);
  }
  await expect.poll(() => decisions(task)).toHaveLength(2);
  await person(['allow', (await boss.prompt(task)).prompt_id, '--always', '--yes']).shows('Allowed.');
  const last = await boss.prompt(task);
  await person(['allow', last.prompt_id, '--task']).shows('No pattern would allow this prompt');
  await person(['allow', last.prompt_id, '--always', '--yes']).shows(/exactly this[^]*X=1 touch b[^]*Allowed/);
  expect(projectsIn(settingsFile)[realpathSync(project)]).toEqual({
    allow: ['X=1 touch b'],
    rules: { allow: ['touch a'] },
  });
});

test('a host is allowed for good, also where another task waits for it', async () => {
  const server = await webServer();
  const { boss, person, settingsFile, project } = await sandboxOffice({});
  const start = () => boss.start('[[say done]]', { provider: 'claude', check: fetchLine(server) });
  const [first, second] = [await start(), await start()];
  await boss.prompt(second);
  await person(['allow', (await boss.prompt(first)).prompt_id, '--always', '--yes']).shows(`│ ${server.address}`);
  expect((await boss.result(second)).check.output).toBe('served');
  expect(projectsIn(settingsFile)).toEqual({ [realpathSync(project)]: { sandbox: { hosts: [server.host] } } });
});

test('rules test says what would happen to each part, and runs nothing', async () => {
  const { script, project, home } = await office({ rules: { allow: ['touch *'], deny: ['git push *'] } });
  const said = async (...args: string[]) => (await script(['rules', 'test', ...args])).stdout;
  expect(await said('--', 'touch a && npm test -x | tail')).toBe(
    [
      'The command would need approval in the tier auto.',
      '  allow: touch a (rules.allow: touch *)',
      '  ask: npm test -x (no rule allows it)',
      '  allow: tail (read-only command)',
      'Suggested allow rule: npm test *',
    ].join('\n'),
  );
  expect(existsSync(join(project, 'a'))).toBe(false);
  expect(JSON.parse(await said('--json', '--', 'git', '-C', 'a b', 'push'))).toMatchObject({
    decision: 'deny',
    parts: [{ text: "git -C 'a b' push", rule: 'rules.deny: git push *' }],
  });
  expect(await said('--tier', 'sandbox', '--', 'make')).toBe(
    'The command would run without asking in the tier sandbox (sandbox).',
  );
  expect(await said('--read', '--', 'touch a')).toContain('denied in the tier auto (read-only task)');
  expect(await said('--cwd', join(home, 'missing'), '--', 'ls')).toBe('');
  expect(await said('--cwd', '/etc', '--', 'cat /etc/passwd')).toContain('would run without asking');
  expect(await said('--', 'cat /etc/passwd')).toContain("may read outside the seat's folder");
});

test('a pattern in the exact list is warned of, by config set and by doctor', async () => {
  ownSupervisor();
  const { person, script } = await office(onlyClis());
  await person(['config', 'set', 'projects./shop.allow', '["npm test *"]']).shows('matches exactly');
  const { warnings } = JSON.parse((await script(['doctor', '--json'])).stdout);
  expect(warnings).toEqual([expect.stringContaining('projects./shop.rules.allow')]);
});
