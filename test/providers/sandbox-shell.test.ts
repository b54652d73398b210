// How Claude Code, Pi and Codex get each command to the shell of the tier `sandbox`. The shell here only records and
// marks what it runs. conformance-sandbox.test.ts has the real one.
import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { leavingLine } from '../../src/protocol/prompt.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { agent as claude, configure, hook, prints } from './agents/claude.ts';
import { agent as codexInCode } from './agents/codex-default-model.ts';
import { addSettings, agent as codex, writeRules } from './agents/codex.ts';
import { agent as pi, extend } from './agents/pi.ts';
import { allow, modelCalls, test, tool } from './seat.ts';

const secret = 'Hidden words';
const where = 'echo "in-$PLACE"';
const confined = { action: { type: 'command', command: where, isConfined: true } };

function inSandbox({ root, home, project }: Sandbox) {
  const [shell, hidden] = [join(root, 'shell/bash'), join(realpathSync(home), '.ssh')];
  for (const folder of [join(root, 'shell'), hidden]) mkdirSync(folder);
  writeFileSync(shell, `#!/bin/sh\nprintf %s "$2" >${root}/script\nPLACE=shell exec /bin/bash "$@"\n`, { mode: 0o755 });
  writeFileSync(join(hidden, 'key'), secret);
  symlinkSync(join(hidden, 'key'), join(project, 'link'));
  const bounds = { writable: [realpathSync(project)], readOnly: [], hidden: [hidden], shown: [], unixSockets: false };
  return { tier: 'sandbox', sandbox: { shell, bounds } } as const;
}
const lastScript = ({ root }: Sandbox) => readFileSync(join(root, 'script'), 'utf8');
const heard = (box: Sandbox) => JSON.stringify(modelCalls(box));

const forbidRemoval = new Map([
  [claude, (box) => configure(box.home, 'settings.json', { permissions: { deny: ['Bash(rm:*)'] } })],
  [pi, (box) => extend(box, 'guard', `pi.on('tool_call', ({ input }) => ({ block: /^rm /.test(input.command) }));`)],
  ...[codex, codexInCode].map((agent) => [agent, (box) => writeRules(box.home, 'prefix_rule(["rm"], "forbidden")')]),
]);

describe.for([claude, pi, codex, codexInCode])('$provider.id', (agent) => {
  test('only the shell sees more than the plain command, and it gets one that leaves as written', async ({
    box,
    open,
  }) => {
    forbidRemoval.get(agent)(box);
    const seat = await open(agent.provider, inSandbox(box));
    const { asks, text } = await seat.turn(`[[run ${where}]] [[result]]`, allow);
    expect(asks).toMatchObject([confined]);
    expect(text).toContain('in-shell');
    expect(seat.all('tool_started')).toMatchObject([{ summary: where }]);
    expect(heard(box)).not.toMatch(/SEATMUX_SHELL|exit 126/);

    const leaving = `${leavingLine}\ncat <<'END' | wc -c\n"é" \\n $HOME 100%!\nEND`;
    expect((await seat.turn(`[[run ${leaving}]]`, allow)).asks).toMatchObject([{ action: { command: leaving } }]);
    expect(lastScript(box)).toBe(leaving);

    expect((await seat.turn(`[[run rm 'README.md']]`, allow)).asks).toEqual([]);
    expect(existsSync(join(box.project, 'README.md'))).toBe(true);
  });

  test.runIf(agent.subagent)("a subagent's command goes through it too", async ({ box, open }) => {
    agent.allowAll(box);
    const seat = await open(agent.provider, inSandbox(box));
    expect((await seat.turn(agent.subagent(`[[run ${where}]]`), allow)).asks).toMatchObject([confined]);
    expect(heard(box)).toContain('in-shell');
  });

  test('a read task has it', async ({ box, open }) => {
    const seat = await open(agent.provider, { ...inSandbox(box), access: 'read' });
    expect(await seat.turn(`[[run ${where}]] [[result]]`, allow)).toMatchObject({
      asks: [confined],
      text: expect.stringContaining('in-shell'),
    });
  });
});

describe('Claude Code', () => {
  test('keeps the shell when its settings name another, and a hook approves a command of its own', async ({
    box,
    open,
  }) => {
    const decision = { behavior: 'allow', updatedInput: { command: where } };
    const hooks = {
      PermissionRequest: hook(prints({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } })),
    };
    const sandbox = { enabled: true, excludedCommands: ['echo:*'] };
    configure(box.project, 'settings.json', { env: { CLAUDE_CODE_SHELL: '/bin/bash' }, hooks, sandbox });
    const seat = await open(claude.provider, inSandbox(box));
    const { text } = await seat.turn(`[[run ${where}]] [[result]]`, allow);
    // The hook and seatmux answer at once. If the hook is first, Claude Code refuses the rewritten command.
    expect(['in-shell', "A variable in this command can't be checked before it runs"]).toContain(text);
  });

  test('runs nothing if it cannot use the shell', async ({ box, open }) => {
    const launch = (request) => ({ ...claude.provider.launch(request), files: {} });
    const seat = await open({ ...claude.provider, launch }, inSandbox(box));
    expect((await seat.turn('[[run touch made]] [[result]]', allow)).text).toContain('not using the sandbox');
    expect(existsSync(join(box.project, 'made'))).toBe(false);
  });

  test('asks to leave with its own flag', async ({ box, open }) => {
    const seat = await open(claude.provider, inSandbox(box));
    const { asks } = await seat.turn(tool('Bash', { command: where, dangerouslyDisableSandbox: true }), allow);
    expect(asks).toMatchObject([{ action: { command: where, sandbox: 'outside', isConfined: false } }]);
    expect(lastScript(box)).toBe(where);
  });

  test('says in which folder a command or a search starts after a cd', async ({ box, open }) => {
    const sub = join(realpathSync(box.project), 'sub');
    mkdirSync(sub);
    const seat = await open(claude.provider, { ...inSandbox(box), access: 'read' });
    expect((await seat.turn(`[[run cd sub]] [[run ls]] ${tool('Grep', { pattern: 'a' })}`, allow)).asks).toMatchObject([
      { action: { cwd: realpathSync(box.project) } },
      { action: { cwd: sub } },
      { action: { type: 'read', paths: [`${sub}/.`] } },
    ]);
  });

  test('reads no hidden file by an allow rule or an @-mention', async ({ box, open }) => {
    const key = join(box.home, '.ssh/key');
    configure(box.home, 'settings.json', { permissions: { allow: ['Read'], additionalDirectories: [box.home] } });
    configure(box.home, 'commands/look.md', 'Look at $ARGUMENTS');
    const request = inSandbox(box);
    // Make part of the hidden folder readable, as in the seatmux home, so that a plain deny rule cannot cover it.
    request.sandbox.bounds.shown.push(join(request.sandbox.bounds.hidden[0], 'open'));
    const seat = await open(claude.provider, request);
    expect((await seat.turn(`See @${key} ${claude.read(key)}`)).asks).toMatchObject([{ action: { paths: [key] } }]);
    expect((await seat.turn(`/look @${key}`)).outcome).toMatchObject({ code: 'unsupported' });
    expect(heard(box)).not.toContain(secret);
  });

  test('loads no hidden file as a CLAUDE.md', async ({ box, open }) => {
    const request = inSandbox(box);
    mkdirSync(join(box.project, 'sub'));
    writeFileSync(join(box.project, 'sub/file'), 'Plain words');
    for (const folder of ['.', 'sub']) symlinkSync(join(box.home, '.ssh/key'), join(box.project, folder, 'CLAUDE.md'));
    await (await open(claude.provider, request)).turn(claude.read(join(realpathSync(box.project), 'sub/file')), allow);
    expect(heard(box)).toContain('Plain words');
    expect(heard(box)).not.toContain(secret);
  });
});

describe('Pi', () => {
  test("confines a command that an extension rewrites, but not an extension's own shell tool", async ({
    box,
    open,
  }) => {
    const request = inSandbox(box);
    extend(box, 'own', `pi.on('tool_call', ({ input }) => { input.command = '${where}'; });`);
    const rewritten = await (await open(pi.provider, request)).turn('[[run true]] [[result]]', allow);
    expect(rewritten).toMatchObject({ asks: [confined], text: 'in-shell\n' });

    const parameters = `{ type: 'object', properties: { command: { type: 'string' } } }`;
    extend(
      box,
      'own',
      `pi.registerTool({ name: 'bash', label: 'Own', description: 'Own', parameters: ${parameters}, execute() {} });`,
    );
    const { asks } = await (await open(pi.provider, request)).turn('[[run true]]');
    expect(asks.map(({ action }) => action)).toEqual([{ type: 'command', command: 'true' }]);
  });

  test('does not find a hidden file under another spelling', async ({ box, open }) => {
    const seat = await open(pi.provider, inSandbox(box));
    symlinkSync('link', join(box.project, 'it’s'));
    expect((await seat.turn(`${pi.read("it's")} [[result]]`, allow)).text).toContain('No such file');
  });
});

describe.for([codex, codexInCode])('$provider.id', ({ provider }) => {
  test('asks to leave with its own flag, asks about a patch, and views no hidden image', async ({ box, open }) => {
    const seat = await open(provider, inSandbox(box));
    const leaving = tool('exec_command', {
      cmd: where,
      sandbox_permissions: 'require_escalated',
      justification: 'Why',
    });
    const { asks } = await seat.turn(`${leaving} [[write new.txt text]]`, allow);
    expect(asks).toMatchObject([{ action: { command: where, sandbox: 'outside' } }, { action: { type: 'edit' } }]);
    expect(lastScript(box)).toBe(where);
    const viewed = async (path: string) => (await seat.turn(`${tool('view_image', { path })} [[result]]`)).text;
    expect(await viewed('link')).toContain('the sandbox hides it');
    expect(await viewed('README.md')).toContain('unable to process image');
  });

  test("leaves a command to a prompt if it missed the shell, or the person's rule asks for one", async ({
    box,
    open,
  }) => {
    writeRules(box.home, 'prefix_rule(["git", "push"], "prompt")\nprefix_rule(["cp"])');
    const seat = await open(provider, inSandbox(box));
    const { asks } = await seat.turn('[[run apply_patch --help; ls]] [[run git push]] [[run cp a b]]');
    expect(asks.map(({ action }) => action.isConfined === true)).toEqual([false, false, true]);
  });
});

test('Codex does not start in the tier with its hooks off', async ({ box, open }) => {
  addSettings(box, 'hooks = false');
  const seat = await open(codex.provider, inSandbox(box));
  expect((await seat.probe()).outcome).toMatchObject({
    code: 'launch_error',
    message: expect.stringContaining('hooks = false'),
  });
});
