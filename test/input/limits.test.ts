import { readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { putFile } from '../providers/settings-files.ts';
import { membersNamed } from '../support/meeting.ts';
import { onlyClis } from '../support/office.ts';
import { png } from '../support/png.ts';
import { fetchLine, webServer } from '../support/sandbox-office.ts';
import { shared } from '../support/shared.ts';
import { smallOffice } from '../support/small-heap.ts';
import { socketClient } from '../support/socket-client.ts';

const MiB = 2 ** 20;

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
  const plan = line({ sessionUpdate: 'plan', entries: Array(50_000).fill({ content: 'Step', status: 'pending' }) });
  const long = await replay(line({ ...call, toolCallId: 'a' }), thought, plan, saying('After.'));
  expect(long).toMatchObject({ status: 'succeeded', output: 'After.' });
  const { transcript } = await json('show', long.invocation_id);
  expect(JSON.stringify(transcript).length).toBeLessThan(9 * MiB);
  expect(transcript.find(({ type }) => type === 'plan').steps).toHaveLength(100);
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

describe('one supervisor', () => {
  const rules = { allow: ['good *'], deny: ['evil *'] };
  const office = shared((onEnd) => smallOffice({ rules, providers: { claude: { tier: 'sandbox' } } }, 512, onEnd));
  const refusedAs = (code, words) => ({ code, message: expect.stringMatching(words) });

  /** The file is mostly a hole, so it takes no room on the disk. */
  function hugeFile(folder: string, name: string, start: string | Buffer, bytes = 2048 * MiB) {
    putFile(folder, name, '');
    writeFileSync(join(folder, name), start);
    truncateSync(join(folder, name), bytes);
    return join(folder, name);
  }

  test('refuses images, schemas and pipelines that are far too large', async () => {
    const { boss, script, env, root, project, isWell } = await office();
    const [huge, largest] = [
      hugeFile(root, 'huge.png', png()),
      hugeFile(root, 'largest.png', png(), limits.imageBytes),
    ];
    const names = Array(10_000).fill('scripted');
    const cases = [
      [{ images: [huge] }, 'too_large', /3\.75 MiB/],
      [{ images: Array(limits.images).fill(largest) }, 'too_large', /15 MiB/],
      [{ images: Array(5000).fill(largest) }, 'too_large', /images.*20/],
      [{ output_schema: { description: 'x'.repeat(10 * MiB) } }, 'too_large', /64 KiB/],
      [{ after: names }, 'too_large', /after.*20/],
      [{ best_of: names }, 'too_large', /best_of.*8/],
      [{ fallback: names }, 'too_large', /fallback.*8/],
      [{ attempts: 1e9 }, 'invalid_argument', /attempts.*10/],
    ];
    for (const [more, code, words] of cases)
      expect.soft(await boss.refusal('start_agent', boss.task('x', more))).toMatchObject(refusedAs(code, words));

    const client = socketClient(env);
    const meeting = { cwd: project, members: membersNamed('ann', 'bob'), seats: ['ann'], prompt: 'x' };
    expect(await boss.refusal('run_round', { ...meeting, images: [huge] })).toMatchObject({ code: 'too_large' });
    await expect(client.request('round', { ...meeting, rounds: 1e9 })).rejects.toMatchObject(
      refusedAs('invalid_argument', /rounds.*10/),
    );
    await expect(client.request('events', { since: '1'.repeat(10 * MiB) })).rejects.toMatchObject(
      refusedAs('invalid_argument', /^.{1,300}$/),
    );

    putFile(root, 'deep.json', '['.repeat(MiB));
    const flags = [
      ['--output-schema', huge, /64 KiB/],
      ['--output-schema', join(root, 'deep.json'), /100 deep/],
      ['--best-of', names.join(), /up to 8/],
    ];
    for (const [flag, value, words] of flags)
      expect.soft((await script(['run', 'scripted', 'x', flag, value])).stderr).toMatch(words);
    expect(await isWell()).toBe(true);
  });

  test('fails an answer to a schema that is far too long or too deep', async () => {
    const { boss, json, isWell } = await office();
    const answers = [
      [`[[big ${8 * MiB}]]`, '1 MiB'],
      [`[[say ${'[ '.repeat(100_000)}${'] '.repeat(100_000)}]]`, '64 deep'],
    ];
    for (const [brief, words] of answers) {
      const ended = await boss.run(brief, { output_schema: { type: 'array' } });
      expect(ended).toMatchObject({ status: 'failed', error: { code: 'invalid_output' } });
      // The error is about the seat's second try. The transcript has the fault of the first.
      const { transcript } = await json('show', ended.invocation_id);
      expect(transcript).toContainEqual(
        expect.objectContaining({ type: 'notice', text: expect.stringContaining(words) }),
      );
    }
    expect(await isWell()).toBe(true);
  });

  test('asks about a command that is too large to judge, though the rules would allow a small one', async () => {
    const { boss, env, project, isWell } = await office();
    const client = socketClient(env);
    const judged = async (command: string, tier = 'auto') =>
      (await client.request('try_rules', { command, cwd: project, tier, access: 'write' })).decision;
    const growing = {
      length: [(size) => `good ${'a'.repeat(size)}`, 4 * MiB],
      words: [(size) => `good${' a'.repeat(size)}`, 49_000],
      commands: [(size) => 'good;'.repeat(size), 2000],
      depth: [(size) => `${'( '.repeat(size)}good${' )'.repeat(size)}`, 2000],
      substitutions: [(size) => `good${' `good`'.repeat(size)}`, 2000],
      folders: [(size) => `${Array.from({ length: size }, (_, at) => `cd ${'./'.repeat(at + 1)};`).join('')}good`, 150],
      paths: [(size) => `cat${' README.md'.repeat(size)}`, 5000],
    };
    for (const [name, [command, size]] of Object.entries(growing))
      expect.soft([await judged(command(1)), await judged(command(size))], name).toEqual(['allow', 'ask']);

    for (let count = 0; count < 6000; count++) putFile(project, `many/${count}`, '');
    expect([await judged('cat many/599*'), await judged('cat many/*')]).toEqual(['allow', 'ask']);
    rmSync(join(project, 'many'), { recursive: true });

    // The sandbox allows any command in which the deny rules can follow each program that starts another.
    const wrapped = (size) => `${'env '.repeat(size)}good`;
    const inShells = (size) =>
      size === 0
        ? 'good'
        : `sh <<'E${size}E'
${inShells(size - 1)}
E${size}E`;
    for (const command of [wrapped, inShells])
      expect
        .soft([await judged(command(1), 'sandbox'), await judged(command(1000), 'sandbox')])
        .toEqual(['allow', 'ask']);

    const task = await boss.start(`[[run good ${'a'.repeat(3 * MiB)}]]`);
    await boss.call('answer_prompt', { ...(await boss.prompt(task)).ids, decision: 'deny' });
    await boss.result(task);
    expect(await isWell()).toBe(true);
  });

  test('asks about ten hosts at once, and refuses the other connections', async () => {
    const { boss, project, json, isWell } = await office();
    const servers = await Promise.all(Array.from({ length: 30 }, webServer));
    const check = `${servers.map((server) => `(${fetchLine(server)}; echo >>refused) &`).join(' ')} wait`;
    putFile(project, 'refused', '');
    const task = await boss.start('[[say done]]', { provider: 'claude', check });
    await expect.poll(() => readFileSync(join(project, 'refused'), 'utf8')).toHaveLength(20);
    await boss.call('cancel', { id: task.invocation_id });
    const { decisions } = await json('show', task.invocation_id);
    expect(decisions.filter(({ tool_name }) => tool_name === 'network')).toHaveLength(10);
    expect(servers.filter(({ connections }) => connections() > 0)).toEqual([]);
    expect(await isWell()).toBe(true);
  });

  test("reads no more of a CLI's own files than it needs, and starts no seat on settings that it cannot read", async () => {
    const { boss, script, env, home, project, isWell } = await office();
    const settingsOf = (...policyPaths) => JSON.stringify({ policyPaths });
    const geminiCases = [
      [() => hugeFile(project, '.gemini/settings.json', '{'), /256 KiB/],
      [() => putFile(project, '.gemini/settings.json', '['.repeat(200_000)), /100 deep/],
      [() => putFile(project, '.gemini/settings.json', settingsOf(...Array(50_000).fill('a'))), /policyPaths.*100/],
      [() => putFile(project, '.gemini/settings.json', settingsOf('deep.toml')), /too deeply/],
    ];
    putFile(project, 'deep.toml', `a = ${'['.repeat(50_000)}${']'.repeat(50_000)}`);
    for (const [put, words] of geminiCases) {
      put();
      expect.soft((await boss.run('x', { provider: 'gemini' })).error).toMatchObject(refusedAs('launch_error', words));
    }

    // A line that is too long to read leaves the thread in the list, with no words.
    const id = '01234567-89ab-cdef-0123-456789abcdef';
    hugeFile(home, `.claude/projects/${project.replace(/[^a-z\d]/gi, '-')}/${id}.jsonl`, '{"type":"user"');
    hugeFile(home, '.claude/sessions/1.json', '{');
    putFile(project, '.pi/README', '');
    symlinkSync('/dev/zero', join(project, '.pi/settings.json'));
    const listed = (provider) => socketClient(env).request('sessions', { provider, cwd: project, limit: 20 });
    expect((await listed('claude')).sessions).toMatchObject([{ session_id: id, first_words: '' }]);
    expect(await listed('pi')).toMatchObject({ listed: ['pi'], failed: [] });

    const rule = (...words) => `prefix_rule([${words.join()}])\n`;
    putFile(
      project,
      '.codex/rules/a.rules',
      rule(...Array(100).fill('["a","b"]')) + rule(...Array(100_000).fill('"a"')),
    );
    const imported = JSON.parse((await script(['rules', 'import', '--json'])).stdout);
    expect(imported.rules).toMatchObject([{ status: 'not_taken' }, { status: 'not_taken' }]);
    for (const name of ['.codex/rules/a.rules', '.claude/settings.json']) {
      putFile(project, name, '['.repeat(MiB));
      expect.soft((await script(['rules', 'import'])).stderr).toMatch(new RegExp(`${name}.*100 deep`));
    }
    expect(await isWell()).toBe(true);
  });

  test('goes on with a huge key map, which doctor names', async () => {
    const { script, configure, isWell } = await office();
    const keys = Object.fromEntries(Array.from({ length: 20_000 }, (_, at) => [`seat.${at}`, 'x']));
    configure({ ...onlyClis(), keys });
    expect((await script(['doctor'])).stdout).toMatch(/keys: .*table of actions/);
    expect(await isWell()).toBe(true);
  });
});
