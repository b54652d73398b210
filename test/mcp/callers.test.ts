import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { office, spawnMcpServers } from '../support/office.ts';

spawnMcpServers();

test("a boss may read another's work, but not act on it", async () => {
  const { boss, anotherBoss } = await office();
  const done = await boss.run('[[say mine]]', { title: 'Fix the login' });
  const running = await boss.start('[[run true]]', { title: 'A later title' });
  const prompt = await boss.prompt(running);
  const other = await anotherBoss();

  for (const [tool, input] of [
    ['wait', { ids: [running.invocation_id] }],
    ['cancel', { id: running.invocation_id }],
    ['answer_prompt', { ...prompt.ids, decision: 'allow' }],
    ['start_agent', other.task('x', { forward: [done.message_id] })],
    ['start_agent', other.task('x', { conversation_id: done.conversation_id })],
  ]) {
    expect((await other.refusal(tool, input)).code).toBe('not_yours');
  }
  expect((await other.call('wait')).reason).toBe('nothing_pending');
  expect(await other.call('list')).toMatchObject({
    invocations: [{ invocation_id: running.invocation_id }, { invocation_id: done.invocation_id }],
    conversations: [{ conversation_id: done.conversation_id, title: 'Fix the login', kind: 'task' }],
    total: 1,
  });
  const { tasks } = await other.call('read_conversation', { conversation_id: done.conversation_id });
  expect(tasks).toMatchObject([{ prompt: '[[say mine]]', output: 'mine' }, { status: 'running' }]);
});

test("a boss continues another's idle thread only by naming its provider and folder", async () => {
  const { boss, anotherBoss, project } = await office();
  const { session_id } = await boss.run('[[say remember me]]');
  const other = await anotherBoss();
  expect((await other.refusal('start_agent', { prompt: 'x', session_id })).next).toContain('provider "scripted"');
  const { output } = await other.run('[[history]]', { session_id, provider: 'scripted', cwd: project });
  expect(output).toContain('[say remember me]');
});

test('a chat is known by its argument, the last argument, the Codex thread, the environment, or else its host process', async () => {
  const { anotherBoss, env } = await office();
  const conversationOf = async (boss, input = {}, _meta = undefined) =>
    (await boss.client.callTool({ name: 'start_agent', arguments: boss.task('x', { queue: true, ...input }), _meta }))
      .structuredContent.conversation_id;
  const naming = await anotherBoss();
  const named = (manager_session_id) => conversationOf(naming, { manager_session_id });

  const both = await anotherBoss({
    env: { ...env, AGENTNAVE_HOST_SESSION_ID: 'nave', CLAUDE_CODE_SESSION_ID: 'claude' },
  });
  expect(await conversationOf(both)).toBe(await named('nave'));
  expect(await conversationOf(both, {}, { threadId: 'thread' })).toBe(await named('thread'));
  expect(await conversationOf(both, { manager_session_id: 'given' }, { threadId: 'thread' })).toBe(
    await named('given'),
  );
  expect(await conversationOf(both, {}, { threadId: 'thread' })).toBe(await named('given'));
  expect(await conversationOf(await anotherBoss({ env: { ...env, CLAUDE_CODE_SESSION_ID: 'claude' } }))).toBe(
    await named('claude'),
  );
  expect(await named('nave')).not.toBe(await named('claude'));
  expect(await conversationOf(await anotherBoss())).toBe(await conversationOf(await anotherBoss()));
});

test("a host's own CLI is refused unless the settings allow it", async () => {
  const { anotherBoss, configure } = await office();
  const claude = await anotherBoss({ name: 'claude-code' });
  expect((await claude.refusal('start_agent', claude.task('x', { provider: 'Claude' }))).code).toBe(
    'host_cli_excluded',
  );
  configure({ allow_host_cli: true });
  expect((await claude.run('[[say hi]]', { provider: 'Claude' })).output).toBe('hi');
});

test("a seat's environment is its dispatcher's less the host markers, never that of whoever started the supervisor", async () => {
  const { anotherBoss, env } = await office({ providers: { claude: { env: { FROM_SETTINGS: 'yes' } } } });
  const markers = { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'the-host-chat', CODEX_THREAD_ID: 'the-host-thread' };
  await (await anotherBoss({ env: { ...env, ...markers, FROM_STARTER: 'yes' } })).call('list');
  const boss = await anotherBoss({ env: { ...env, ...markers, FROM_DISPATCHER: 'yes' } });

  const task = await boss.start("[[run env | grep -E 'FROM_|the-host|SEATMUX_SEAT' | sort]] [[result]]", {
    provider: 'claude',
  });
  await boss.call('answer_prompt', { ...(await boss.prompt(task)).ids, decision: 'allow' });
  expect((await boss.result(task)).output).toMatch(/^FROM_DISPATCHER=yes\nFROM_SETTINGS=yes\nSEATMUX_SEAT=\w+:\w+$/);
});

test('a seat that lacks a key under a Codex host is told which, and how to pass it on', async () => {
  const { anotherBoss, env } = await office({ allow_host_cli: true });
  const codex = await anotherBoss({
    name: 'codex-mcp-client',
    env: { ...env, ANTHROPIC_API_KEY: undefined, SCRIPTED_API_KEY: undefined },
  });
  const claudeSeat = await codex.run('x', { provider: 'claude' });
  expect(claudeSeat.status).toBe('blocked');
  expect(claudeSeat.error.message).toMatch(/ANTHROPIC_API_KEY[^]*env_vars/);
  expect((await codex.run('x', { provider: 'codex' })).error.message).toMatch(/SCRIPTED_API_KEY[^]*env_vars/);
});

test('a command that a seat runs can read but not act, with or without its marker', async () => {
  const { boss } = await office({ providers: { scripted: { tier: 'full' } } });
  const seatmux = command.join(' ');
  const { output } = await boss.run(
    `[[run ${seatmux} run scripted x; env -i HOME="$HOME" ${seatmux} stop --force; ${seatmux} ls]] [[result]]`,
  );
  expect(output.match(/nested_dispatch/g)).toHaveLength(2);
  expect(output).toMatch(/running +scripted/);
  expect((await boss.call('list')).invocations).toHaveLength(1);
});
