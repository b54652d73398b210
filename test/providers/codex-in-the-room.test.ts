import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takeOver, tell } from '../screens/programs.ts';
import { pastFirstRun } from '../support/hosts.ts';
import { office } from '../support/office.ts';
import { writeRules } from './agents/codex.ts';
import { tool } from './seat.ts';

test('the boss and the person both see that a request leaves the sandbox', async () => {
  const { boss, room: openRoom } = await office();
  const room = openRoom();
  const brief = `[[run ls]] ${tool('exec_command', { cmd: 'ls', sandbox_permissions: 'require_escalated' })}`;
  const task = await boss.start(brief, { provider: 'codex' });
  for (const [title, field] of [
    ['asks to run', 'inside'],
    ['asks to leave its sandbox and run', 'OUTSIDE'],
  ]) {
    await room.shows(new RegExp(`${title}[^]*sandbox: ${field}`));
    const { prompts, invocation_id } = await boss.look(task);
    expect(prompts).toMatchObject([{ tool_input: expect.stringContaining(`{"sandbox":"${field}`) }]);
    await boss.call('answer_prompt', { invocation_id, prompt_id: prompts[0].prompt_id, decision: 'deny' });
  }
});

async function takenOver(access: string, tier = 'auto') {
  const opened = await office({ tier });
  pastFirstRun(opened);
  writeRules(opened.home, 'prefix_rule(pattern=["cp"], decision="allow")');
  const path = join(opened.home, '.codex/config.toml');
  writeFileSync(path, `sandbox_mode = "danger-full-access"\napproval_policy = "never"\n${readFileSync(path, 'utf8')}`);
  await opened.boss.run('[[say first-answer]]', { provider: 'codex', access });
  const room = opened.room({ columns: 160, rows: 40 });
  await takeOver(room, '✓ unchecked');
  await room.shows(/│[ ●•]+first-answer/);
  return { ...opened, room };
}

test("an allow rule does not let a read-only seat write in Codex's own screen", async () => {
  const { room, project } = await takenOver('read');
  await tell(room, '[[run cp README.md made]] [[result]]');
  await room.shows('Process exited');
  expect(existsSync(join(project, 'made'))).toBe(false);
});

test.for(['auto', 'sandbox'])(
  "in Codex's own screen, a seat in %s writes after a yes, and not on an allow rule",
  async (tier) => {
    const { room, project } = await takenOver('write', tier);
    await tell(room, '[[run cp README.md made]] [[result]]');
    await room.shows('Process exited');
    expect(existsSync(join(project, 'made'))).toBe(false);
    await tell(
      room,
      `${tool('exec_command', { cmd: 'touch allowed', sandbox_permissions: 'require_escalated' })} [[result]]`,
    );
    await room.shows('Would you like to run');
    room.press('y');
    await expect.poll(() => existsSync(join(project, 'allowed'))).toBe(true);
  },
);
