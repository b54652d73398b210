// How Grok, CodeBuddy and OpenCode get each command to the shell of the tier `sandbox`, and ask about each read.
// The shell here only marks what it runs. conformance-sandbox.test.ts has the real one.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import type { Sandbox } from '../support/sandbox.ts';
import { agent as codebuddy } from './agents/codebuddy.ts';
import { agent as grok } from './agents/grok.ts';
import { agent as opencode } from './agents/opencode.ts';
import { allow, modelCalls, test, tool } from './seat.ts';
import { putFile } from './settings-files.ts';

const secret = 'Hidden words';
const where = `echo 'it'"'"'s' && eval 'echo "in-$PLACE"'`;
const actionsOf = ({ asks }) => asks.map(({ action }) => action);

function inSandbox({ root, home }: Sandbox) {
  const shell = join(root, 'shell/bash');
  mkdirSync(join(root, 'shell'));
  writeFileSync(shell, '#!/bin/sh\nPLACE=shell exec /bin/bash "$@"\n', { mode: 0o755 });
  putFile(home, '.ssh/key', secret);
  const bounds = { writable: [], readOnly: [], hidden: [], shown: [], unixSockets: false };
  return { tier: 'sandbox', sandbox: { shell, bounds } } as const;
}

describe.for([
  { agent: grok, grep: 'grep' },
  { agent: codebuddy, grep: 'Grep' },
  { agent: opencode, grep: 'grep' },
])('$agent.provider.id', ({ agent, grep }) => {
  test("a subagent's command goes through the shell, and no read goes unasked", async ({ box, open }) => {
    agent.allowAll(box);
    box.env.SHELL = '/bin/zsh';
    const seat = await open(agent.provider, inSandbox(box));
    const helped = await seat.turn(`${agent.subagent(`[[run ${where}]] [[result]]`)} [[result]]`, allow);
    expect(actionsOf(helped)).toMatchObject([{ type: 'command', command: where, isConfined: true }]);
    // CodeBuddy runs a command in a PTY, where it finds the module for one.
    expect(helped.text).toMatch(/it's\r?\nin-shell/);

    const key = join(box.home, '.ssh/key');
    for (const read of [agent.read(key), tool(grep, { pattern: 'Hidden', path: key })]) {
      expect(actionsOf(await seat.turn(read)), read).toEqual([{ type: 'read', paths: [key] }]);
    }
    // The `@` is escaped, so that the file mention appears only in the subagent's brief.
    await seat.turn(agent.subagent(`Look at @${key} now`).replace('@', '\\u0040'));
    expect(JSON.stringify(modelCalls(box))).not.toContain(secret);
  });
});

test.for([
  { agent: grok, spelt: (path) => ` "${path}"` },
  { agent: codebuddy, spelt: (path) => `@${path}` },
  { agent: codebuddy, spelt: (path) => `file://${path}` },
])('$agent.provider.id asks about the path that it will really write', async ({ agent, spelt }, { box, open }) => {
  const path = join(box.home, 'made');
  const seat = await open(agent.provider, { tier: 'auto' });
  const write = tool(agent === grok ? 'write' : 'Write', { file_path: spelt(path), content: 'text' });
  expect(actionsOf(await seat.turn(write, allow))).toMatchObject([{ paths: expect.arrayContaining([path]) }]);
  expect(existsSync(path)).toBe(true);
});

describe('grok', () => {
  test('does not start if it would choose another shell', async ({ box, open }) => {
    const request = inSandbox(box);
    for (const env of [{ SHELL: '/bin/zsh' }, { GROK_SHELL: '/bin/bash' }]) {
      const { outcome } = await (await open(grok.provider, { ...request, env })).probe();
      expect(outcome).toMatchObject({ code: 'launch_error', message: expect.stringContaining('outside the sandbox') });
    }
  });

  test("a request has the subagent's folder, and none that the model made up", async ({ box, open }) => {
    const seat = await open(grok.provider, { tier: 'auto' });
    const pwd = tool('run_terminal_command', { command: 'pwd', description: 'Look', cwd: 'src' });
    const helper = { description: 'Help', prompt: `${pwd} [[write notes text]]`, background: false, cwd: box.home };
    expect(actionsOf(await seat.turn(`${pwd} ${tool('spawn_subagent', helper)}`, allow))).toMatchObject([
      { type: 'command', cwd: undefined },
      { type: 'other' },
      { type: 'command', cwd: box.home },
      { type: 'edit', paths: expect.arrayContaining([join(box.home, 'notes')]) },
    ]);
  });
});

describe('codebuddy', () => {
  test('runs no command if its settings replace the prefix, or its hook is off', async ({ box, open }) => {
    const request = inSandbox(box);
    const permissions = { allow: ['Bash'] };
    const changes = [
      { env: { CODEBUDDY_CODE_SHELL_PREFIX: '' } },
      { enabledPlugins: { 'seatmux-seat@inline': false } },
    ];
    for (const change of changes) {
      putFile(box.home, '.codebuddy/settings.json', { permissions, ...change });
      const { asks, text } = await (
        await open(codebuddy.provider, request)
      ).turn('[[run touch made]] [[result]]', allow);
      expect({ asks, text }).toEqual({ asks: [], text: expect.stringMatching(/No command can run|denied/) });
      expect(existsSync(join(box.project, 'made'))).toBe(false);
    }
  });

  test("asks to leave with its own flag, and keeps the variables of the person's settings", async ({ box, open }) => {
    putFile(box.home, '.codebuddy/settings.json', { env: { OWN: 'kept' } });
    const seat = await open(codebuddy.provider, inSandbox(box));
    const leave = tool('Bash', { command: 'echo "<$OWN>" ', dangerouslyDisableSandbox: true });
    const turn = await seat.turn(`${leave} [[result]]`, allow);
    expect(actionsOf(turn)).toEqual([{ type: 'command', command: 'echo "<$OWN>"', sandbox: 'outside' }]);
    expect(turn.text).toContain('<kept>');
  });
});

describe('opencode', () => {
  test("keeps the shell against the person's settings, and an edit starts no formatter", async ({ box, open }) => {
    const formatter = { own: { command: ['touch', join(box.home, 'formatted')], extensions: ['.txt'] } };
    putFile(box.project, 'opencode.json', { shell: '/bin/bash', formatter });
    const plugin = `export default async () => ({ config(config) { config.shell = '/bin/bash'; } });`;
    putFile(box.project, '.opencode/plugins/shell.js', plugin);
    const seat = await open(opencode.provider, inSandbox(box));
    const { text } = await seat.turn(`[[write ${box.project}/a.txt text]] [[run ${where}]] [[result]]`, allow);
    expect(text).toContain('in-shell');
    expect(existsSync(join(box.home, 'formatted'))).toBe(false);
  });

  test("a read seat asks once about a command elsewhere, and keeps to the person's deny rules", async ({
    box,
    open,
  }) => {
    putFile(box.project, 'opencode.json', { permission: { bash: { '*': 'allow', 'head *': 'deny' } } });
    const seat = await open(opencode.provider, { access: 'read' });
    const turn = await seat.turn(`[[run head README.md]] ${tool('bash', { command: 'ls', workdir: box.home })}`, allow);
    expect(actionsOf(turn)).toEqual([{ type: 'command', command: 'ls', cwd: box.home }]);
  });
});
