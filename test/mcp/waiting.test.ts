import { expect, test } from 'vitest';
import { office, spawnMcpServers } from '../support/office.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();
spawnMcpServers();

const ended = (boss, task) => expect.poll(async () => (await boss.look(task)).reason).toBe('finished');

test('a wait that runs out says that the task goes on, and a later one gets the result', async () => {
  const { boss } = await office();
  const task = await boss.start('[[say so far]] [[run true]] [[say the end]]');
  const prompt = await boss.prompt(task);

  const early = await boss.call('wait', { wait_seconds: 0.1, seq: 7 });
  expect(early).toMatchObject({
    reason: 'wait_elapsed',
    pending_ids: [task.invocation_id],
    all_finished: false,
    seq: 7,
  });
  expect(early.updates).toMatchObject([{ status: 'running', prompts: [{ prompt_id: prompt.prompt_id }] }]);

  await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  expect((await boss.call('wait')).updates).toMatchObject([{ status: 'succeeded', output: 'the end' }]);
});

test('a result is received once, and naming it reads it again', async () => {
  const { boss } = await office();
  const first = await boss.start('[[say one]]');
  await ended(boss, first);
  const second = await boss.start('[[say two]]');
  expect(second.unreceived).toEqual([
    { id: first.invocation_id, kind: 'task', status: 'succeeded', outcome: 'unchecked' },
  ]);
  await ended(boss, second);

  const quiet = await boss.call('wait', { include_output: false });
  expect(quiet.updates.map((update) => [update.invocation_id, update.output])).toEqual([
    [first.invocation_id, undefined],
    [second.invocation_id, undefined],
  ]);
  expect(await boss.call('wait')).toMatchObject({ reason: 'nothing_pending', all_finished: true, updates: [] });
  expect((await boss.result(first)).output).toBe('one');
});

test('a cancelled wait receives nothing', async () => {
  ownSupervisor();
  const { boss } = await office();
  const task = await boss.start('[[run true]] [[say kept]]');
  const prompt = await boss.prompt(task);
  const giveUp = new AbortController();
  const abandoned = boss.call('wait', {}, { signal: giveUp.signal });
  await boss.call('list');
  giveUp.abort();
  await expect(abandoned).rejects.toThrow();

  await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  await ended(boss, task);
  expect((await boss.call('wait')).updates).toMatchObject([{ output: 'kept' }]);
});

test('a task and its result outlive a killed seatmux mcp', async () => {
  ownSupervisor();
  const { boss, anotherBoss } = await office();
  const task = await boss.start('[[run true]] [[say kept]]');
  const prompt = await boss.prompt(task);
  const abandoned = boss.call('wait');
  await boss.call('list');
  process.kill(boss.pid, 'SIGKILL');
  await expect(abandoned).rejects.toThrow();

  const again = await anotherBoss();
  await again.call('answer_prompt', { ...prompt.ids, decision: 'allow', manager_session_id: 'first-chat' });
  expect((await again.call('wait')).updates).toMatchObject([{ output: 'kept' }]);
});

test('two waits at once never both receive one result', async () => {
  const { boss } = await office();
  const prompt = await boss.prompt(await boss.start('[[run true]] [[say once]]'));
  const waits = [boss.call('wait'), boss.call('wait')];
  await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  expect((await Promise.all(waits)).flatMap((reply) => reply.updates)).toMatchObject([{ output: 'once' }]);
});

test('a zero wait shows the tail of the text so far, and repeating it is warned against', async () => {
  const { boss } = await office();
  const task = await boss.start('[[say so far]] [[sleep 600000]]');
  await expect.poll(async () => (await boss.look(task)).activity.kind).toBe('text');
  const first = await boss.call('wait', { wait_seconds: 0 });
  expect(first.updates).toMatchObject([{ status: 'running', output: 'so far' }]);
  expect(first).not.toHaveProperty('warnings');
  expect((await boss.call('wait', { wait_seconds: 0 })).warnings).toEqual([expect.stringContaining('polling')]);
});

test.each([
  ['test-host', 40_000],
  ['codex-mcp-client', 10_000],
])('for %s a long answer comes in pages of at most %i bytes that join up', async (name, limit) => {
  ownSupervisor();
  const { anotherBoss } = await office();
  const boss = await anotherBoss({ name });
  const answer = '汉字 "quoted" \\ 🙂\n\u0001'.repeat(16_000) + 'end';
  const task = await boss.start(`[[say ${answer}]]`);

  const reply = await boss.call('wait');
  const [first] = reply.updates;
  expect(first).toMatchObject({ output_truncated: true, output_bytes: Buffer.byteLength(answer) });
  expect(reply.next).toContain(
    `read_conversation with message_id "${first.message_id}" and offset ${first.next_offset}`,
  );
  const replies = [reply];
  let joined = first.output;
  for (let offset = first.next_offset; offset !== undefined; offset = replies.at(-1).next_offset) {
    replies.push(await boss.call('read_conversation', { message_id: first.message_id, offset }));
    joined += replies.at(-1).output;
  }
  expect(joined === answer).toBe(true);

  replies.push(await boss.call('read_conversation', { conversation_id: task.conversation_id }));
  expect(replies.at(-1).tasks).toMatchObject([{ output_truncated: true, prompt_message_id: expect.any(String) }]);
  expect(Math.max(...replies.map((each) => Buffer.byteLength(JSON.stringify(each))))).toBeLessThanOrEqual(limit);
  expect((await boss.refusal('read_conversation', { message_id: first.message_id, offset: 1 })).message).toContain(
    'inside a character',
  );
});

test('results that do not fit one reply stay unreceived, and come whole with the next', async () => {
  const { boss } = await office();
  const tasks = await Promise.all([1, 2, 3].map(() => boss.start('[[big 15000]]')));
  for (const task of tasks) await ended(boss, task);
  const first = await boss.call('wait');
  expect(first.updates.map((update) => update.output.length)).toEqual([15_000, 15_000]);
  expect(first).toMatchObject({ all_finished: false, pending_ids: [expect.any(String)] });
  const second = await boss.call('wait');
  expect(second.updates.map((update) => [update.invocation_id, update.output.length])).toEqual([
    [first.pending_ids[0], 15_000],
  ]);
  expect(second.all_finished).toBe(true);
});

test('an answer past 16 MiB fails its task, and what came is kept', async () => {
  const { boss } = await office();
  const result = await boss.run('[[big 20000000]]');
  expect(result).toMatchObject({
    status: 'failed',
    error: { code: 'output_limit_exceeded' },
    output_bytes: 16 * 2 ** 20,
  });
});

test.each(['claude', 'codex'])(
  'a %s task ends with its turn, not with a line that reads like the end',
  async (provider) => {
    const { boss } = await office();
    const first = await boss.run('[[say first answer]]', { provider });
    const second = await boss.start(
      '[[say All finished. Status: done]] [[sleep 300]] [[run touch late]] [[say real answer]]',
      {
        session_id: first.session_id,
      },
    );
    const prompt = await boss.prompt(second);
    expect((await boss.look(second)).status).toBe('running');
    await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
    expect(await boss.result(second)).toMatchObject({ output: 'real answer', files_changed: ['late'] });
  },
);

test.each(['claude', 'codex', 'scripted'])(
  'a usage limit blocks a %s task, and its thread goes on later',
  async (provider) => {
    const { boss } = await office();
    const blocked = await boss.run('[[write a.txt x]] [[fail 429 usage_limit_reached]]', { provider });
    expect(blocked).toMatchObject({
      status: 'blocked',
      error: { code: 'insufficient_quota' },
      files_changed: ['a.txt'],
    });
    expect(blocked.error.message).toMatch(/usage.limit/);
    expect((await boss.run('[[history]]', { session_id: blocked.session_id })).output).toContain('[write a.txt x]');
  },
);

test('an error that the CLI retries wakes the boss once, while the task runs on', async () => {
  const { boss } = await office();
  const task = await boss.start('[[fail 500]]', { provider: 'claude' });
  const woken = await boss.call('wait');
  expect(woken.updates).toMatchObject([
    { status: 'running', reason: 'execution_blocked', error: { code: 'provider_error' } },
  ]);
  expect(await boss.call('wait', { wait_seconds: 2 })).toMatchObject({
    reason: 'wait_elapsed',
    pending_ids: [task.invocation_id],
  });
});
