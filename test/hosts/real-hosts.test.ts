import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { tell } from '../screens/programs.ts';
import { callTool, haveCodexWait, hostChat, hostScreen, registerSeatmux } from '../support/hosts.ts';
import { office, onlyClis } from '../support/office.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

const headless = {
  claude: ['-p', '--permission-mode=manual'],
  codex: ['exec'],
  grok: ['-p'],
  codebuddy: ['-p'],
  opencode: ['run'],
  pi: ['-p'],
};

/** Grok calls every MCP tool through one of its own tools. */
const callIn = (host, name, input) =>
  host === 'grok' ? callTool('use_tool', { tool_name: `seatmux__${name}`, tool_input: input }) : callTool(name, input);

/** Under its real model names, Codex calls tools from JavaScript unless it is told otherwise. */
const codeModeModel = 'gpt-6.3-astra';

function editCodexSettings({ home }, edit) {
  const file = join(home, '.codex/config.toml');
  writeFileSync(file, edit(readFileSync(file, 'utf8')));
}

async function officeOn(model, settings = {}) {
  const opened = await office(settings);
  if (model === codeModeModel) editCodexSettings(opened, (text) => text.replace('mock-model', model));
  return opened;
}

test.each([
  ['claude', 'its model', false, { CLAUDE_CONFIG_DIR: 'moved' }],
  ['codex', 'mock-model', false, {}],
  ['codex', codeModeModel, false, {}],
  ['grok', 'its model', true, {}],
  ['codebuddy', 'its model', false, { CODEBUDDY_CONFIG_DIR: 'moved' }],
  ['opencode', 'its model', false, { XDG_CONFIG_HOME: 'moved' }],
  ['pi', 'its model', true, {}],
])(
  'after setup, real %s on %s lists the skills, passes keys on and gets a long reply uncut',
  async (host, modelName, isPaged, moved) => {
    const opened = await officeOn(modelName, { providers: { scripted: { tier: 'full' } } });
    const { root, project, model, script } = opened;
    const homes = Object.entries(moved).map(([name, folder]) => [name, join(root, folder)]);
    const env = { ...opened.env, ...Object.fromEntries(homes), SOME_API_KEY: 'teal' };
    expect(await script(['setup', '--yes'], { env })).toMatchObject({ exitCode: 0 });
    haveCodexWait(env);

    const task = (prompt) => callIn(host, 'start_agent', { provider: 'scripted', cwd: project, prompt, wait: true });
    const brief = `${task('[[run echo key-$SOME_API_KEY]] [[result]]')} ${task('[[big 36000]]')} [[result]]`;
    // OpenCode puts quotes into a brief that comes as an argument.
    const [words, input] = host === 'opencode' ? [[], brief] : [[brief], ''];
    const { stdout } = await execa(host, [...headless[host], ...words], { env, extendEnv: false, cwd: project, input });

    const sent = JSON.stringify(model.requests);
    expect(sent).toContain('seatmux-review');
    expect(sent).toContain('key-teal');
    expect(stdout.includes('output_truncated')).toBe(isPaged);
    expect(stdout.length).toBeGreaterThan(isPaged ? 17_000 : 36_000);
    expect(stdout).not.toMatch(/(?<!output_)truncated/i);
  },
);

describe(`real Codex on ${codeModeModel}`, () => {
  async function replyTo(prompt, edit) {
    const opened = await officeOn(codeModeModel);
    const { env, project } = opened;
    await registerSeatmux('codex', opened);
    editCodexSettings(opened, edit);
    const brief = `${callTool('start_agent', { provider: 'scripted', cwd: project, prompt, wait: true })} [[result]]`;
    return (await execa('codex', ['exec', brief], { env, extendEnv: false, cwd: project, input: '' })).stdout;
  }

  test('stays in a wait for longer than it lets a script run', async () => {
    const yieldAtOnce = (text) => `${text}\n[features.code_mode]\ndefault_exec_yield_time_ms = 1\n`;
    expect(await replyTo('[[sleep 2000]] [[say At last.]]', yieldAtOnce)).toContain('"output":"At last."');
  });

  test.each([36_000, 100_000])('gets a reply of %i bytes once and uncut in a script too', async (bytes) => {
    const reply = await replyTo(`[[big ${bytes}]]`, (text) => text.replace(/^omit_tools_from.*\n/m, ''));
    expect(reply).toContain('Script completed');
    const { structuredContent } = JSON.parse(reply.slice(reply.indexOf('{')));
    expect(structuredContent.wait.updates[0].output.length).toBeGreaterThan(30_000);
  });
});

test('real Codex still works once seatmux has moved, and doctor says what is stale', async () => {
  ownSupervisor();
  const { script, home, env, project } = await office(onlyClis('codex'));
  await script(['setup', 'codex', '--yes']);
  const file = join(home, '.codex/config.toml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('bin/seatmux.js', 'moved/seatmux.js'));
  const options = { env, extendEnv: false, cwd: project, input: '' };
  expect((await execa('codex', ['exec', '[[say Alive.]]'], options)).stdout).toBe('Alive.');
  expect((await script(['doctor'])).stdout).toMatch(/codex +stale[^]*✗ host codex: .*\n.*seatmux setup codex/);
});

const turningOff = {
  claude: ['.claude/settings.json', '"allow"', '"deny": ["mcp__seatmux"], $&', 'permissions.deny'],
  codex: ['.codex/config.toml', '[mcp_servers.seatmux]\n', '$&enabled = false\n', 'mcp_servers.seatmux.enabled'],
  grok: ['.grok/config.toml', '[mcp_servers.seatmux]\n', '$&enabled = false\n', 'mcp_servers.seatmux.enabled'],
  codebuddy: ['.codebuddy/settings.json', '"allow"', '"deny": ["mcp__seatmux"], $&', 'permissions.deny'],
  opencode: ['.config/opencode/opencode.json', '"type": "local"', '"enabled": false, $&', 'mcp.seatmux.enabled'],
  pi: ['.pi/agent/mcp.json', '"exposure"', '"enabled": false, $&', 'mcpServers.seatmux.enabled'],
};

test.each(Object.keys(turningOff))('setup names the setting by which real %s has seatmux turned off', async (host) => {
  ownSupervisor();
  const { script, home, env, project, json } = await office();
  const [name, before, after, setting] = turningOff[host];
  const file = join(home, name);
  await registerSeatmux(host, { env, project });
  writeFileSync(file, readFileSync(file, 'utf8').replace(before, after));

  const brief = callIn(host, 'start_agent', { provider: 'scripted', cwd: project, prompt: 'x' });
  const [words, input] = host === 'opencode' ? [[], brief] : [[brief], ''];
  await execa(host, [...headless[host], ...words], { env, extendEnv: false, cwd: project, input });
  expect(await json('ls')).toEqual([]);
  expect((await script(['setup', host, '--yes'])).stdout).toContain(`${file}: ${setting} turns seatmux off`);
});

/** The keys that allow in a host's own dialog, each with what it then shows. */
const allowing = {
  claude: [
    ['\x1b[C', '❯ ◯ deny'],
    ['\x1b[B', '❯ ◯ allow'],
    [' ', '▸ allow'],
    ['\x1b[B', '❯ If you deny'],
    ['\r', '❯ Accept'],
    ['\r', /ran-42|succeeded/],
  ],
  codex: [
    ['2', 'Field 2/2'],
    ['\r', /ran-42|succeeded/],
  ],
};

describe.each([
  ['claude', 'its model', 'codex'],
  ['codex', 'mock-model', 'claude'],
  ['codex', codeModeModel, 'claude'],
])('real %s on %s', (host, model, other) => {
  test(`gets a review from real ${other}`, async () => {
    const opened = await officeOn(model);
    const chat = await hostChat(host, opened);
    const review = { provider: other, cwd: opened.project, access: 'read', prompt: '[[say No faults.]]', wait: true };
    const { wait } = await chat(callTool('start_agent', review));
    expect(wait.updates).toMatchObject([{ status: 'succeeded', output: 'No faults.', read_only: 'enforced' }]);
  });

  const asking = ({ project }) =>
    callTool('start_agent', {
      provider: 'scripted',
      cwd: project,
      prompt: '[[run echo ran-$((6*7))]] [[result]]',
      wait: true,
    });

  test('with nobody at it, leaves open a prompt that only the person can answer', async () => {
    const opened = await officeOn(model, { approvals: 'user' });
    const { wait } = await (await hostChat(host, opened))(asking(opened));
    expect(wait.updates).toMatchObject([{ reason: 'prompt_pending', prompts: [{ answerable: false }] }]);
    expect(await opened.json('prompts')).toHaveLength(1);
  });

  test('asks the person in its own dialog', async () => {
    ownSupervisor();
    const opened = await officeOn(model, { approvals: 'user' });
    const screen = await hostScreen(host, opened, model);
    await tell(screen, `${asking(opened)} [[result]]`, '[[tool');
    await screen.shows('Your decision');
    const [[firstKey, firstSign], ...rest] = allowing[host];
    // Both hosts ignore keys just after a dialog opens, and do not show when they start to accept them.
    const pressAgain = () => screen.text().includes(firstSign) || void screen.press(firstKey);
    await expect.poll(pressAgain, { interval: 250 }).toBe(true);
    for (const [key, sign] of rest) {
      screen.press(key);
      await screen.shows(sign);
    }
    const [task] = await opened.json('ls');
    expect(await opened.decisions(task)).toMatchObject([{ decision: 'allow', by: 'user' }]);
  });
});
