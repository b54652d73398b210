// Every request of every chat carries seatmux's tools, instructions and skill descriptions, used or not.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { tools } from '../../src/mcp/tools.ts';
import { skillNames } from '../../src/settings/tool-groups.ts';
import { jsonBytes } from '../../src/text/bytes.ts';
import { callTool, registerSeatmux } from '../support/hosts.ts';
import { office, onlyClis } from '../support/office.ts';
import { shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

const noGroups = { meetings: false, teams: false, handover: false };
const mentions = (request, pattern) => [...new Set(JSON.stringify(request).match(pattern))];
const toolNames = async (boss) => (await boss.client.listTools()).tools.map(({ name }) => name);

/** The largest request since the last call. A CLI also sends small ones, such as for a title. */
const takeRequest = ({ requests }) =>
  requests
    .splice(0)
    .map(({ body }) => body)
    .sort((one, other) => jsonBytes(other) - jsonBytes(one))[0];

test.each(['en', 'zh'])(
  "in %s, setup adds at most 16 KB to real Claude Code's request, and 9 KB without the three groups",
  async (language) => {
    const opened = await office({ language });
    const { env, project, model, configure } = opened;
    async function request() {
      await execa('claude', ['-p', '--permission-mode=manual'], { env, extendEnv: false, cwd: project, input: 'Hi.' });
      return takeRequest(model);
    }
    const bare = await request();

    await registerSeatmux('claude', opened);
    const whole = await request();
    expect(mentions(whole, /seatmux__team|seatmux-handover|standing rule/g)).toHaveLength(3);

    configure({ language, tools: noGroups });
    await registerSeatmux('claude', opened);
    const core = await request();
    expect(mentions(core, /seatmux__start_agent|seatmux-manager/g)).toHaveLength(2);
    expect(mentions(core, /run_round|decide_answers|seatmux(__|-)(handover|team|meeting)/g)).toEqual([]);
    expect(jsonBytes(whole) - jsonBytes(bare)).toBeLessThanOrEqual(16_000);
    expect(jsonBytes(core) - jsonBytes(bare)).toBeLessThanOrEqual(9000);
  },
);

test('a group that is turned off in mid-chat leaves the list, and a call to it names the setting', async () => {
  const { boss, configure, project } = await office();
  const all = await toolNames(boss);
  expect(all).toEqual(tools.map(({ name }) => name));

  const told = new Promise((resolve) => boss.client.setNotificationHandler(ToolListChangedNotificationSchema, resolve));
  configure({ Tools: { Teams: false } });
  expect(await boss.refusal('team', { action: 'board', cwd: project })).toMatchObject({
    code: 'unsupported',
    next: expect.stringContaining('seatmux config set tools.teams true'),
  });
  await told;
  expect(await toolNames(boss)).toEqual(all.filter((name) => name !== 'team'));
});

test("doctor asks for setup after a group is turned off, and setup removes only that group's skill", async () => {
  const opened = await office(onlyClis());
  const skills = () => readdirSync(join(opened.home, '.claude/skills')).sort();
  await registerSeatmux('claude', opened);
  expect(skills()).toEqual(skillNames.toSorted());

  const { stderr } = await opened.script(['config', 'set', 'tools.meetings', 'false']);
  expect(stderr).toContain('seatmux setup');
  expect((await opened.script(['doctor'])).stdout).toMatch(/seatmux-meeting[^]*seatmux setup claude/);
  await registerSeatmux('claude', opened);
  expect(skills()).toEqual(skillNames.filter((name) => name !== 'seatmux-meeting').sort());
});

// Codex removes the seat's marker from the environment of its MCP servers.
test.each([
  ['claude', 'auto'],
  ['claude', 'full'],
  ['codex', 'auto'],
])('a real %s seat in %s is offered only the tools that read, and they work', async (provider, tier) => {
  // As root, Claude Code takes the tier `full` only with this variable.
  const opened = await office({ tier, providers: { claude: { env: { IS_SANDBOX: '1' } } } });
  const { boss, model } = opened;
  await registerSeatmux(provider, opened);
  const task = await boss.start(`${callTool('list_members')} [[result]]`, { provider });
  if (provider === 'claude' && tier === 'auto')
    await boss.call('answer_prompt', { ...(await boss.prompt(task)).ids, decision: 'allow' });
  expect((await boss.result(task)).output).toContain('scripted');

  const request = takeRequest(model);
  const listed = JSON.stringify(request.tools);
  const offered = tools.map(({ name }) => name).filter((name) => new RegExp(`"name":"(\\w+__)?${name}"`).test(listed));
  expect(offered).toEqual(['list', 'read_conversation', 'list_members']);
  if (provider === 'claude') expect(mentions(request, /seatmux-(manager|team)/g)).toEqual([]);
});

test.each(['claude', 'codex'])(
  "a plain task's result on real %s takes at most 500 bytes besides its answer",
  async (provider) => {
    const { boss } = await office();
    const { invocation_id } = await boss.start('[[say Done.\nStatus: done\nNot covered: nothing]]', { provider });
    const reply = await boss.call('wait', { ids: [invocation_id] });
    expect(reply.updates).toMatchObject([{ outcome: 'unchecked', completion: { status: 'done' } }]);

    // The scratch folder's name depends on the machine, and the scripted model's usage is smaller than a real one.
    const usage = { input_tokens: 1_234_567, output_tokens: 12_345, cost_usd: 1.234567 };
    const result = { ...reply.updates[0], output: '', cwd: '/home/me/projects/shop', usage, elapsed_ms: 600_000 };
    expect(jsonBytes(result)).toBeLessThanOrEqual(500);
    expect(jsonBytes({ ...reply, updates: [] }), 'the fields of wait around the result').toBeLessThanOrEqual(160);
  },
);
