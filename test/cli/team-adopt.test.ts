import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TeamFolder } from '../../src/features/teams/files/team-folder.ts';
import { command, runCommand } from '../support/command.ts';
import { fixture } from '../support/fixture.ts';
import { office } from '../support/office.ts';
import { sandbox } from '../support/sandbox.ts';
import { newNode, teamOffice } from '../support/team.ts';
import { openTerminal } from '../support/terminal.ts';
import { filesOf } from '../teams/files/scratch-team.ts';

test('adopt shows the changes, and makes them only once they are confirmed', async () => {
  const { env, project: cwd } = await sandbox();
  cpSync(fixture('teams/agent-team'), cwd, { recursive: true });
  const { everything } = filesOf(cwd);
  const adopt = (...flags: string[]) => runCommand(['team', 'adopt', ...flags], { env, cwd });
  async function answer(reply: string) {
    const terminal = openTerminal([...command, 'team', 'adopt'], { env, cwd, columns: 140, rows: 100 });
    await terminal.shows('进行这些修改吗');
    terminal.press(`${reply}\r`);
    expect((await terminal.exited).exitCode).toBe(0);
  }
  const before = everything();
  expect((await adopt('--dry-run')).stdout).toMatch(/任务交接模板[^]*docs\/conventions.md[^]*不会被检查：需求和设计稿/);
  expect(await adopt()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('--yes') });
  await answer('n');
  expect(everything()).toEqual(before);

  await answer('y');
  const after = everything();
  expect(after['docs/collaboration/README.md']).toContain('session_mode: auto');
  expect(JSON.parse((await adopt('--yes', '--json')).stdout)).toMatchObject({ changes: [], written: [] });
  expect(everything()).toEqual(after);
});

test('the board, the status and a dispatch lead to adopt, which a seat may not run', async () => {
  const { boss, project: cwd, env } = await office({ providers: { scripted: { tier: 'full' } } });
  cpSync(fixture('teams/agent-team'), cwd, { recursive: true });
  const seat = await boss.run(`[[run ${command.join(' ')} team adopt --yes]] [[result]]`);
  expect(seat.output).toContain('nested_dispatch');

  await (await TeamFolder.open(cwd)).setCells('dev', { mode: '人工' });
  const team = (action: string, more = {}) => boss.call('team', { action, cwd, ...more });
  const toAdopt = expect.arrayContaining([expect.stringContaining('seatmux team adopt')]);
  expect((await team('board')).board.warnings).toEqual(toAdopt);
  expect((await team('dispatch', { ...newNode, node: 'one', department: 'dev' })).warnings).toEqual(toAdopt);
  expect((await runCommand(['team', 'status'], { env, cwd })).stdout).toContain('seatmux team adopt');
  await runCommand(['team', 'adopt', '--yes'], { env, cwd });
  expect((await team('board')).board.warnings).toBeUndefined();
});

test('a department whose limits cannot be read is given no work, and the board names the line', async () => {
  const { folder, read, write, call, refused } = await teamOffice();
  const { role } = (await folder.department('do')).paths;
  write(role, read(role).replace('May not write', 'May not wirte'));
  const refusal = await refused('dispatch', { ...newNode, node: 'one', department: 'do' });
  expect(JSON.stringify(refusal)).toMatch(/team_file_invalid.*role.md, line 23/);
  expect((await call('board')).board).toMatchObject({ nodes: [], fault: expect.stringContaining('role.md, line 23') });
});
