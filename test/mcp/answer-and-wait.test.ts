import { expect, test } from 'vitest';
import { membersNamed, promptOf, roundWhen, seatIn } from '../support/meeting.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();
spawnMcpServers();

const allowAndWait = (boss, { ids }, options = {}) =>
  boss.call('answer_prompt', { ...ids, decision: 'allow', wait: true }, options);

test('answer_prompt with wait gives the next prompt and then the result, which counts as received', async () => {
  const { boss } = await office();
  const task = await boss.start('[[run touch a]] [[run touch b]] [[say Both.]]');
  const first = await allowAndWait(boss, await boss.prompt(task));
  expect(first).toMatchObject({ status: 'answered', next: expect.stringContaining('answer_prompt') });
  const [{ prompt_id, tool_input }] = first.wait.updates[0].prompts;
  expect(tool_input).toContain('touch b');

  const second = await allowAndWait(boss, { ids: { invocation_id: task.invocation_id, prompt_id } });
  expect(second.wait).toMatchObject({ all_finished: true, updates: [{ output: 'Both.' }] });
  expect(await boss.call('wait')).toMatchObject({ reason: 'nothing_pending' });
});

test('a long result is cut to the same size as that of wait', async () => {
  const { boss } = await office();
  const task = await boss.start('[[run touch a]] [[big 500000]]');
  const reply = await allowAndWait(boss, await boss.prompt(task));
  expect(reply.wait.updates).toMatchObject([{ output_truncated: true }]);
  expect(reply.next).toContain('read_conversation');
  const again = await boss.call('wait', { ids: [task.invocation_id] });
  expect(reply.wait.updates[0].output.length).toBeLessThanOrEqual(again.updates[0].output.length);
});

test('a cancelled call keeps its answer, and leaves the result for the next wait', async () => {
  const { boss, decisions } = await office();
  const task = await boss.start('[[run until test -e go; do sleep 0.05; done]] [[say Kept.]]');
  const giveUp = new AbortController();
  const abandoned = allowAndWait(boss, await boss.prompt(task), { signal: giveUp.signal });
  await expect.poll(() => decisions(task)).toMatchObject([{ decision: 'allow', by: 'boss' }]);
  giveUp.abort();
  await expect(abandoned).rejects.toThrow();
  await boss.run('[[write go 1]]');
  expect((await boss.call('wait')).updates).toMatchObject([{ output: 'Kept.' }]);
});

test("a member's answer waits for the whole round, but not behind another member's open prompt", async () => {
  const { boss, project } = await office();
  const opening = { title: 'Plan', cwd: project, members: membersNamed('ann', 'bob'), seats: ['ann', 'bob'] };
  const { round } = await boss.call('run_round', { ...opening, prompt: '[[ask Which? | Red | Blue]] [[result]]' });
  const asking = await roundWhen(boss, round, ({ seats }) => seats.every(({ prompts }) => prompts));
  const answer = (id, colour) =>
    boss.call(
      'answer_prompt',
      { ...promptOf(asking, id), answers: { 'Which?': colour }, wait: true },
      { timeout: 20_000 },
    );

  const first = await answer('ann', 'Red');
  expect(first).toMatchObject({ round_id: round.round_id, prompts_left: 1 });
  expect(seatIn(first.wait.rounds[0], 'bob').prompts).toHaveLength(1);
  const { wait } = await answer('bob', 'Blue');
  expect(wait).toMatchObject({ all_finished: true, rounds: [{ status: 'finished' }] });
  expect(seatIn(wait.rounds[0], 'bob').output).toContain('Blue');
  expect(await boss.call('wait')).toMatchObject({ reason: 'nothing_pending' });
});
