import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tools } from '../../src/mcp/tools.ts';
import { refusals } from '../../src/protocol/refusal.ts';
import { holdRound, membersNamed } from '../support/meeting.ts';
import { shareSupervisor } from '../support/shared-supervisor.ts';
import { teamOffice } from '../support/team.ts';
import { nearMisses } from './near-misses.ts';

shareSupervisor();

test.for(tools)('any arguments to $name get a result or a clear refusal', async ({ name, schema }) => {
  const { boss, project, supervisorPid } = await teamOffice();
  const ended = await boss.run('[[say Done.]]', { worktree: true });
  const meeting = { cwd: project, members: membersNamed('ann', 'bob'), seats: ['ann'], prompt: 'x' };
  const { group_id, round_id } = await holdRound(boss, meeting);
  const asking = await boss.start('[[run true]]');
  const { prompt_id } = await boss.prompt(asking);
  const pid = await supervisorPid();

  const tasks = [ended.invocation_id, asking.invocation_id];
  const known = {
    id: [...tasks, round_id, 'ann'],
    invocation_id: tasks,
    prompt_id: [prompt_id],
    round_id: [round_id],
    group_id: [group_id],
    conversation_id: [group_id, ended.conversation_id],
    cwd: [project],
    provider: ['scripted'],
    prompt: ['Hello'],
    department: ['do', 'review'],
  };
  const words = [...tasks, round_id, ended.message_id, ended.session_id, 'ann', 'bob', 'small'];
  await fc.assert(
    fc.asyncProperty(nearMisses(schema, known, words), async (input) => {
      // It would rightly wait for the task that asks.
      const hurried = { ...input, ...(input.wait && { wait: false }), ...(name === 'wait' && { wait_seconds: 0 }) };
      const { error, next } = (await boss.raw(name, hurried)).structuredContent;
      expect(next).toMatch(/\w/);
      if (!error) return;
      expect(Object.keys(refusals), error.message).toContain(error.code);
      expect(error.code, error.message).not.toBe('internal_error');
    }),
    { endOnFailure: true },
  );
  expect(await supervisorPid()).toBe(pid);
});
