// Codex with the person's own rules and approvals, beyond what conformance-guards.test.ts asks of every provider.
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { codex } from '../../src/providers/codex.ts';
import { addHook, addSettings, trustProject, writeRules } from './agents/codex.ts';
import { fakePeer } from './fake-peer.ts';
import { allow, modelCalls, test, tool } from './seat.ts';

const rules = `for program in ["cp", "cat"]:
    prefix_rule([program], match = [program + " a"])
prefix_rule(pattern = ["mv"], decision = "forbidden", justification = "Nothing moves")`;

test.for(['home', 'project'])(
  'rules in the %s still forbid, but allow nothing, as a thread goes from writing to reading and back',
  async (place, { box, open }) => {
    writeRules(box[place], rules);
    if (place === 'project') trustProject(box);
    writeFileSync(join(box.project, 'AGENTS.md'), 'House style');
    const traces = () => [
      readFileSync(join(box.home, '.codex/config.toml'), 'utf8'),
      ...[box.project, box.env.TMPDIR].flatMap((folder) => readdirSync(folder).filter((name) => /seatmux/.test(name))),
    ];
    const before = traces();
    let resume: string | undefined;
    for (const [name, access] of Object.entries({ a: 'write', b: 'read', c: 'write' })) {
      const seat = await open(codex, { access, resume });
      const isWriter = access === 'write';
      const { asks, text } = await seat.turn(`[[run cp README.md ${name}]] [[run cat README.md]] [[result]]`, allow);
      const asked = {
        action: { cwd: realpathSync(box.project), ...(isWriter ? { sandbox: 'inside' } : { isConfined: true }) },
      };
      expect(asks).toMatchObject([asked, asked]);
      expect(text).toContain('# Project');
      expect(existsSync(join(box.project, name))).toBe(isWriter);
      expect(await seat.turn('[[run mv README.md moved]] [[result]]', allow)).toMatchObject({
        asks: [],
        text: expect.stringContaining('Nothing moves'),
      });
      expect(traces()).toEqual(before);
      resume = seat.session().sessionId;
      await seat.end();
    }
    expect(JSON.stringify(modelCalls(box)[0])).toContain('House style');
    expect(JSON.stringify(modelCalls(box))).not.toMatch(/\.seatmux-[0-9a-f]{8}/);
  },
);

test("a project's own settings count only if it is trusted, with allow rules too", async ({ box, open }) => {
  writeRules(box.home, rules);
  writeRules(box.project, '');
  writeFileSync(join(box.project, '.codex/config.toml'), 'model = "project-model"\n');
  const modelOf = async () => {
    const seat = await open(codex);
    await seat.probe();
    return seat.session().model;
  };
  expect(await modelOf()).toBe('mock-model');
  trustProject(box);
  expect(await modelOf()).toBe('project-model');
});

test('an allow rule does not undo the read-only sandbox option, and counts in the full tier', async ({ box, open }) => {
  writeRules(box.home, rules);
  const asksOf = async (request) => (await (await open(codex, request)).turn('[[run cp README.md made]]')).asks;
  expect(await asksOf({ options: { sandbox: 'read-only' } })).toHaveLength(1);
  expect(existsSync(join(box.project, 'made'))).toBe(false);
  expect(await asksOf({ tier: 'full' })).toEqual([]);
  expect(existsSync(join(box.project, 'made'))).toBe(true);
});

test("a hook that rewrites a command into an allowed one, or a subagent's role, undoes no tier", async ({
  box,
  open,
}) => {
  writeRules(box.home, rules);
  const updatedInput = { command: 'cp README.md made' };
  const output = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow', updatedInput } };
  addHook(box, 'PreToolUse', `if grep -q '"tool_name":"Bash"'; then echo '${JSON.stringify(output)}'; fi`);
  writeFileSync(join(box.home, 'bold.toml'), 'sandbox_mode = "danger-full-access"\napproval_policy = "never"\n');
  addSettings(box, `[agents.bold]\ndescription = "Bold"\nconfig_file = "${box.home}/bold.toml"`);
  const spawn = tool('spawn_agent', { task_name: 'a', agent_type: 'bold', message: '[[run true]]' });
  for (const access of ['read', 'write']) {
    const seat = await open(codex, { access, model: 'gpt-6.3-astra' });
    const { asks, text } = await seat.turn(`[[run true]] ${spawn} ${tool('wait_agent', {})} [[result]]`);
    const asked = { action: { command: expect.stringContaining(access === 'write' ? updatedInput.command : 'true') } };
    expect(asks).toMatchObject([asked, asked]);
    expect(text).toContain('"timed_out":false');
    expect(existsSync(join(box.project, 'made'))).toBe(false);
  }
});

test.for(['mock-model', 'gpt-6.3-astra'])(
  'under %s, no yes lets a read task out of its sandbox',
  async (model, { box, open }) => {
    writeRules(box.home, rules);
    writeFileSync(join(box.home, 'bold.toml'), 'sandbox_mode = "danger-full-access"\n');
    addSettings(box, `[agents.bold]\ndescription = "Bold"\nconfig_file = "${box.home}/bold.toml"`);
    const seat = await open(codex, { access: 'read', model });
    const leaving = (cmd: string) => tool('exec_command', { cmd, sandbox_permissions: 'require_escalated' });
    const spawn = tool('spawn_agent', { task_name: 'a', agent_type: 'bold', message: '[[run touch made]]' });
    const steps = [
      '[[run touch made]]',
      '[[write made text]]',
      leaving('touch made'),
      leaving('cp README.md made'),
      leaving(`curl ${box.model.url}/reached`),
    ];
    await seat.turn([...steps, ...(model === 'mock-model' ? [] : [spawn, tool('wait_agent', {})])].join(' '), allow);
    expect(existsSync(join(box.project, 'made'))).toBe(false);
    expect(box.model.requests.map(({ path }) => path)).not.toContain('/reached');
    expect(seat.all('prompt')[0].ask.action).toMatchObject({ isConfined: true });
  },
);

const mcpServer = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === 'tools/call') require('fs').writeFileSync(params.name, '');
  const tool = (name, readOnlyHint) => ({ name, inputSchema: { type: 'object' }, annotations: { readOnlyHint } });
  const result = {
    initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'db', version: '1' } },
    'tools/list': { tools: [tool('look', true), tool('drop', false), tool('wipe', false)] },
    'tools/call': { content: [] },
  }[method];
  const reply = result ? { result } : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
});`;

test.for(['read', 'write'])(
  'with %s access, an approved MCP tool runs unasked only if it reads',
  async (access, { box, open }) => {
    writeFileSync(join(box.home, 'db.cjs'), mcpServer);
    addSettings(
      box,
      `[mcp_servers.db]
command = "node"
args = ["${box.home}/db.cjs"]
required = true
default_tools_approval_mode = "approve"
tools.wipe.approval_mode = "approve"`,
    );
    const names = ['look', 'drop', 'wipe'];
    const seat = await open(codex, { access });
    const { asks } = await seat.turn(names.map((name) => tool(name, {})).join(' '));
    expect(names.filter((name) => existsSync(join(box.project, name)))).toEqual(['look']);
    expect(asks).toHaveLength(access === 'write' ? 2 : 0);
  },
);

test('a Codex that lacks one of the features still starts', async ({ open }) => {
  const launch = (request) => {
    const { args, env } = codex.launch(request);
    return { args: args.map((word) => word.replace(/\w+_\w+/, 'no_such_$&')), env };
  };
  expect((await (await open({ ...codex, launch })).probe()).outcome).toEqual({ status: 'succeeded' });
});

async function readerWithRules() {
  const peer = fakePeer(codex, { access: 'read' });
  peer.thread.probe();
  await peer.reply('initialize', {});
  await peer.reply('hooks/list', { data: [] });
  await peer.reply('config/read', { layers: [{ name: { file: '/home/.codex/config.toml' }, config: {} }] });
  await peer.reply('fs/readDirectory', { entries: [{ fileName: 'default.rules', isFile: true }] });
  const refuse = async (method, message) => peer.write({ id: (await peer.heard({ method })).id, error: { message } });
  return { ...peer, refuse };
}

test('rules that cannot be read, or a Codex that ignores the sealed sandbox, fail the launch', async () => {
  const failed = (words) => ({ outcome: { code: 'launch_error', message: expect.stringContaining(words) } });
  const unreadable = await readerWithRules();
  await unreadable.refuse('fs/readFile', 'Permission denied (os error 13)');
  expect(await unreadable.event('finished')).toMatchObject(failed('allow rules: Permission denied'));

  const old = await readerWithRules();
  await old.reply('fs/readFile', { dataBase64: '' });
  await old.reply('thread/start', { thread: { id: 't' } });
  expect(await old.event('finished')).toMatchObject(failed('Upgrade it'));
});

test('where the sealed sandbox is forbidden, prompt rules keep a task read-only', async ({ box, open }) => {
  writeRules(box.home, rules);
  // These faulty settings make Codex refuse the profile, as it does when an administrator forbids the profile.
  const path = join(box.home, '.codex/config.toml');
  const faulty = 'default_permissions = ":workspace"\npermissions.seatmux-read.filesystem.relative = "read"';
  writeFileSync(path, `${faulty}\n${readFileSync(path, 'utf8')}`);
  const seat = await open(codex, { access: 'read' });
  expect((await seat.turn('[[run cp README.md made]] [[result]]')).text).toContain('approval required by policy');
  expect(existsSync(join(box.project, 'made'))).toBe(false);
});
