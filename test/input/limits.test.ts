import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { builtCommand } from '../support/command.ts';
import { membersNamed } from '../support/meeting.ts';
import { office } from '../support/office.ts';
import { superviseWith } from '../support/supervisor.ts';

const MiB = 2 ** 20;

/** The supervisor, the MCP front and the commands all have a small heap. `isWell` proves that the first two lived. */
async function smallOffice(settings = {}, heapMiB = 512) {
  const smallHeap = `--max-old-space-size=${heapMiB}`;
  const opened = await office(settings, builtCommand.toSpliced(1, 0, smallHeap));
  const pid = await superviseWith([smallHeap], opened.env);
  async function isWell() {
    await opened.boss.call('list');
    return (await opened.supervisorPid()) === pid;
  }
  return { ...opened, isWell };
}

test('a request past a limit is refused by name, and one at the limit is served', async () => {
  const { boss, script, project, isWell } = await smallOffice();
  const { message_id } = await boss.run(`[[big ${3 * MiB}]]`);
  const many = (count) => Array.from({ length: count }, (_, index) => `id${index}`);
  const deep = JSON.parse(`${'['.repeat(200)}${']'.repeat(200)}`);
  const meeting = { title: 'Plan', cwd: project, members: membersNamed('ann', 'bob'), seats: ['ann'] };
  const cases = [
    ['start_agent', boss.task('x'.repeat(limits.briefBytes + 1)), /4 MiB/],
    ['start_agent', boss.task('汉'.repeat(10 * MiB)), /4 MiB/],
    ['start_agent', boss.task('x'.repeat(2 * MiB), { forward: [message_id] }), /4 MiB/],
    ['start_agent', boss.task('x'.repeat(limits.lineBytes)), /32 MiB/],
    ['start_agent', boss.task('x', { forward: many(limits.forwards + 1) }), /20/],
    ['start_agent', boss.task('x', { provider_options: { deep } }), /100 deep/],
    ['run_round', { ...meeting, prompt: 'x'.repeat(limits.briefBytes + 1) }, /4 MiB/],
    ['run_round', { ...meeting, members: membersNamed(...many(limits.members + 1)) }, /16/],
    ['wait', { ids: many(limits.ids + 1) }, /256/],
    ['wait', { ids: Array(5_000_000).fill({}) }, /20,000 values/],
  ];
  for (const [tool, input, words] of cases)
    expect
      .soft(await boss.refusal(tool, input))
      .toMatchObject({ code: 'too_large', message: expect.stringMatching(words) });
  expect((await script(['run', 'scripted', '-'], { input: 'x'.repeat(8 * MiB) })).stderr).toContain('4 MiB');

  expect((await boss.run('x'.repeat(limits.briefBytes))).status).toBe('succeeded');
  expect(await isWell()).toBe(true);
});

test('a seat past a limit fails its own task, and what came before is kept', async () => {
  const { boss, json, configure, root, isWell } = await smallOffice();
  const file = join(root, 'lines');
  const seat = [process.execPath, fileURLToPath(new URL('replaying-seat.mjs', import.meta.url)), file];
  configure({ keep_warm_seconds: 0, providers: { replay: { protocol: 'acp', command: seat } } });
  const line = (update) =>
    JSON.stringify({ jsonrpc: '2.0', method: 'session/update', params: { sessionId: 'replay', update } });
  const saying = (text) => line({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
  function replay(...lines) {
    writeFileSync(file, [saying('Before.'), ...lines].join('\n'));
    return boss.run('x', { provider: 'replay' });
  }

  const cases = [
    [saying('x'.repeat(limits.lineBytes)), /32 MiB/],
    [saying('汉'.repeat(10 * MiB)), /16 MiB/],
    [`{"a":${'['.repeat(30 * MiB)}`, /100 deep/],
    [`{"a":[${'{},'.repeat(10 * MiB)}{}]}`, /500,000 values/],
  ];
  for (const [flood, words] of cases) {
    expect.soft(await replay(flood)).toMatchObject({
      error: { code: 'output_limit_exceeded', message: expect.stringMatching(words) },
      output: expect.stringMatching(/^Before\./),
    });
  }

  const call = { sessionUpdate: 'tool_call', title: 'Read', status: 'completed', rawOutput: 'x\n'.repeat(10 * MiB) };
  const thought = line({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'x'.repeat(30 * MiB) } });
  const long = await replay(line({ ...call, toolCallId: 'a' }), thought, saying('After.'));
  expect(long).toMatchObject({ status: 'succeeded', output: 'After.' });
  expect(JSON.stringify((await json('show', long.invocation_id)).transcript).length).toBeLessThan(9 * MiB);
  expect(await isWell()).toBe(true);
});

test('a line of 1,000 tasks takes no more, and long briefs wait in it', async () => {
  const heapMiB = 128;
  const { boss, root, isWell } = await smallOffice({ max_running: 1 }, heapMiB);
  await boss.prompt(await boss.start('[[run true]]'));
  const waiting = { queue: true, cwd: root, access: 'read' };
  // Together they are larger than the heap.
  const long = (1.25 * heapMiB * MiB) / limits.briefBytes;
  for (let count = 0; count < long; count++) await boss.start('x'.repeat(limits.briefBytes), waiting);
  await Promise.all(Array.from({ length: limits.queuedTasks - long }, () => boss.start('x', waiting)));
  expect(await boss.refusal('start_agent', boss.task('x', waiting))).toMatchObject({
    code: 'too_many_running',
    message: expect.stringContaining('1000 tasks are queued'),
  });
  expect(await isWell()).toBe(true);
});
