import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { fixture, newerNode } from '../support/fixture.ts';
import { office, spawnMcpServers } from '../support/office.ts';

spawnMcpServers();

test("the official Inspector's CLI lists the tools and runs a task, and takes replies and refusals under their schemas", async () => {
  const { env, project } = await office();
  const inspector = [fixture('clis/node_modules/.bin/mcp-inspector'), '--cli', ...command, 'mcp'];
  const inspect = async (...args) => {
    const options = { env, extendEnv: false, cwd: project, reject: false };
    const { stdout, stderr, exitCode } = await execa(newerNode, [...inspector, '--method', ...args], options);
    return { stderr, exitCode, ...JSON.parse(stdout) };
  };
  const { tools, ...ending } = await inspect('tools/list', '--strict');
  expect(ending).toEqual({ exitCode: 0, stderr: '' });
  for (const { outputSchema } of tools) expect(outputSchema.required).toEqual(['next']);
  const readOnly = tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name);
  expect(readOnly).toEqual(['wait', 'list', 'read_conversation', 'list_members']);

  const start = (...args) => inspect('tools/call', '--tool-name', 'start_agent', '--tool-arg', 'prompt=x', ...args);
  const done = await start('provider=scripted', `cwd=${project}`, 'wait=true');
  expect(done.structuredContent.wait.updates).toMatchObject([{ status: 'succeeded', output: 'ok' }]);
  expect(await start('provider=nobody', `cwd=${project}`)).toMatchObject({ isError: true });
});

test('a long wait reports progress to a host that asks for it', async () => {
  const { boss } = await office();
  await boss.start('[[sleep 80000]]');
  const leave = new AbortController();
  const told = [];
  const onprogress = (progress) => leave.abort(told.push(progress));
  await expect(boss.call('wait', {}, { onprogress, signal: leave.signal })).rejects.toThrow();
  expect(told).toMatchObject([{ progress: 10 }]);
});

describe("the host's own dialog", () => {
  async function withDialog(fillIn, settings = { approvals: 'user' }) {
    const opened = await office(settings);
    const boss = await opened.anotherBoss({ capabilities: { elicitation: {} } });
    const forms = [];
    boss.client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      forms.push(params.message);
      return fillIn(params);
    });
    return { ...opened, boss, forms };
  }
  const accept = (content) => ({ action: 'accept', content });

  test("takes the person's decisions and answers, and the wait goes on to the result", async () => {
    const replies = [{ decision: 'allow' }, { decision: 'deny', reason: 'Not that.' }, { answer_1: '2' }];
    const { boss, forms, decisions } = await withDialog(() => accept(replies.shift()));
    const brief = '[[run /bin/echo a\u202eb]] [[run rm x]] [[ask Which? | Red | Green]] [[result]]';
    const { wait } = await boss.start(brief, { wait: true });
    expect(wait.updates).toMatchObject([{ status: 'succeeded', output: expect.stringContaining('Green') }]);
    expect(forms[0]).toContain('$ /bin/echo a‹U+202E›b');
    expect(await decisions(wait.updates[0])).toMatchObject([
      { decision: 'allow', by: 'user' },
      { decision: 'deny', by: 'user', reason: 'Not that.' },
      { decision: 'answer', by: 'user' },
    ]);
  });

  test.each([{ action: 'cancel' }, { action: 'decline' }, accept({})])(
    'leaves the prompt open on %j, and asks once',
    async (reply) => {
      const { boss, forms, json } = await withDialog(() => reply);
      const task = await boss.start('[[run true]]');
      expect((await boss.prompt(task)).answerable).toBe(false);
      expect((await boss.call('wait', { wait_seconds: 0 })).next).toContain('seatmux prompts');
      expect(forms).toHaveLength(1);
      expect(await json('prompts')).toHaveLength(1);
    },
  );

  test('holds nothing up when the person answers elsewhere', async () => {
    const { boss, person } = await withDialog(({ message }) => {
      person(['allow', /Prompt (\w+)/.exec(message)[1]]);
      return new Promise(() => {});
    });
    expect((await boss.run('[[run /bin/echo ran]] [[result]]')).output).toContain('ran');
  });

  test('is not used for what the boss may answer, for what is too long to show, or while a room is open', async () => {
    const { boss, forms, configure, room } = await withDialog(() => accept({ decision: 'allow' }), {});
    await boss.prompt(await boss.start('[[run true]]'));
    configure({ approvals: 'user' });
    await boss.prompt(await boss.start(`[[run /bin/echo ${'x'.repeat(5000)}]]`));
    await (await room()).shows('2 need you');
    await boss.prompt(await boss.start('[[run false]]'));
    expect(forms).toEqual([]);
  });
});
