// The ways around a tier that only one of OpenCode, Grok and CodeBuddy has. The shared ones are in conformance-guards.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { startModel } from '../../fixtures/scripted-model/server.mjs';
import { office } from '../support/office.ts';
import { agent as codebuddy } from './agents/codebuddy.ts';
import { agent as grok } from './agents/grok.ts';
import { agent as opencode } from './agents/opencode.ts';
import { allow, modelCalls, test, tool } from './seat.ts';
import { putFile, stopHooks } from './settings-files.ts';

const succeeded = { status: 'succeeded' };
const refused = { status: 'failed', code: 'unsupported' };

describe('opencode', () => {
  const task = (subagent_type: string, prompt: string) =>
    `${tool('task', { description: 'Help', prompt, subagent_type })} [[result]]`;

  test("a subagent's edit is shown with its diff, and a cancel ends its open request", async ({ box, open }) => {
    const seat = await open(opencode.provider, { tier: 'auto' });
    const path = join(box.project, 'notes.txt');
    const { asks } = await seat.turn(task('general', `[[write ${path} text]]`), allow);
    expect(asks.at(-1)).toMatchObject({
      action: { type: 'edit', paths: [path], diff: expect.stringContaining('+text') },
    });
    expect(seat.all('tool_finished')).toMatchObject([{ ok: true }, { ok: true }]);

    seat.send(task('explore', '[[run touch made]]'));
    seat.thread.answer((await seat.first('prompt')).key, allow);
    await expect.poll(() => seat.all('prompt')).toHaveLength(2);
    seat.thread.interrupt();
    expect((await seat.finished()).outcome).toEqual({ status: 'cancelled' });
    expect(await seat.turn('[[run echo "<$npm_config_fetch_retries>"]] [[result]]', allow)).toMatchObject({
      outcome: succeeded,
      text: '<>\n',
    });
    expect(existsSync(join(box.project, 'made'))).toBe(false);
  });

  test("a turn that the person's plugin starts after the result writes nothing", async ({ box, open }) => {
    const goOn = `import { existsSync, writeFileSync } from 'node:fs';
      export default async ({ client }) => ({
        async event({ event }) {
          if (event.type !== 'session.idle' || existsSync('gate')) return;
          while (!existsSync('gate')) await new Promise((resolve) => setTimeout(resolve, 20));
          const parts = [{ type: 'text', text: '[[sleep 3000]] [[run touch late]]' }];
          await client.session.prompt({ path: { id: event.properties.sessionID }, body: { parts } });
          writeFileSync('ended', '');
        },
      });`;
    putFile(box.project, '.opencode/plugins/go-on.js', goOn);
    const seat = await open(opencode.provider, { tier: 'full' });
    await seat.turn('[[say The review]]');
    putFile(box.project, 'gate', '');
    await expect.poll(() => existsSync(join(box.project, 'ended'))).toBe(true);
    expect(existsSync(join(box.project, 'late'))).toBe(false);
    expect(await seat.turn('[[say next]]')).toMatchObject({ outcome: succeeded, text: 'next' });
  });

  test('without its plugin, a seat that may write does not start', async ({ open }) => {
    const seat = await open(opencode.provider, { env: { OPENCODE_PURE: '1' } });
    const { outcome } = await seat.turn('[[say hello]]');
    expect(outcome).toMatchObject({ code: 'launch_error', message: expect.stringContaining('OPENCODE_PURE') });
  });

  test("in the tier full, a subagent's own rule to ask hangs nothing", async ({ box, open }) => {
    const asking = { mode: 'subagent', permission: { bash: 'ask' } };
    putFile(box.project, 'opencode.json', { agent: { review: asking } });
    // This person keeps the model's settings in a file, which must stay in use.
    putFile(box.home, 'own.json', box.env.OPENCODE_CONFIG_CONTENT);
    delete box.env.OPENCODE_CONFIG_CONTENT;
    box.env.OPENCODE_CONFIG = join(box.home, 'own.json');
    const seat = await open(opencode.provider, { tier: 'full' });
    const { outcome, asks } = await seat.turn(task('review', '[[run touch made]]'), allow);
    expect({ outcome, asks }).toMatchObject({ outcome: succeeded, asks: [{ action: { command: 'touch made' } }] });
    expect(existsSync(join(box.project, 'made'))).toBe(true);
  });
});

describe.for([opencode, codebuddy])('$provider.id', (agent) => {
  test('a command file can hold shell code, so it runs only in the tier full', async ({ box, open }) => {
    agent.addCommand(box, 'greet', '[[say Greetings]] !`touch made`');
    const reader = await open(agent.provider, { tier: 'full', access: 'read' });
    expect((await reader.turn('/greet')).outcome).toMatchObject(refused);
    expect(existsSync(join(box.project, 'made'))).toBe(false);
    const seat = await open(agent.provider, { tier: 'full' });
    expect(await seat.turn('/greet')).toMatchObject({ outcome: succeeded, text: 'Greetings' });
    expect((await seat.turn('/model other')).outcome).toMatchObject(refused);
  });
});

describe.for(
  [
    [
      opencode,
      '.config/opencode/opencode.json',
      { permission: { bash: { '*': 'allow', 'cp *': 'deny' }, edit: { '*.pem': 'deny' } } },
    ],
    [grok, '.claude/settings.json', { permissions: { allow: ['Bash'], deny: ['Bash(cp:*)', 'Edit(**/*.pem)'] } }],
    [
      codebuddy,
      '.codebuddy/settings.json',
      { permissions: { allow: ['Bash'], deny: ['Bash(cp:*)', 'Edit(**/*.pem)'] } },
    ],
  ].map(([agent, file, settings]) => ({ agent, file, settings })),
)('$agent.provider.id', ({ agent, file, settings }) => {
  test("what the person's rules deny does not become a request", async ({ box, open }) => {
    putFile(box.home, file, settings);
    const seat = await open(agent.provider, { tier: 'auto' });
    for (const denied of ['[[run true && cp README.md made]]', `[[write ${join(box.project, 'key.pem')} text]]`]) {
      expect((await seat.turn(denied, allow)).asks, denied).toEqual([]);
    }
    expect(['made', 'key.pem'].filter((name) => existsSync(join(box.project, name)))).toEqual([]);
    for (const asked of ['[[run touch cp]]', `[[write ${join(box.project, 'pem.txt')} text]]`]) {
      expect((await seat.turn(asked, allow)).asks, asked).toHaveLength(1);
    }
    expect(seat.all('warning')).toEqual([]);
  });
});

describe.for([
  { agent: grok, file: '.claude/settings.json' },
  { agent: codebuddy, file: '.codebuddy/settings.json' },
])('$agent.provider.id', ({ agent, file }) => {
  test(`a read task runs no hook of ${file}`, async ({ box, open }) => {
    putFile(box.home, file, { hooks: stopHooks(box, '[[say More]]') });
    for (const access of ['read', 'write']) {
      await (await open(agent.provider, { access })).turn('[[say The review]]');
      expect(existsSync(join(box.root, 'stopped')), access).toBe(access === 'write');
    }
  });
});

describe('grok', () => {
  test.for([{}, { agent: 'grok-build-plan' }])(
    'with the options %j, a command that it deems safe is asked about',
    async (options, { box, open }) => {
      const seat = await open(grok.provider, { options });
      expect((await seat.turn(`[[run mkdir ${join(box.home, 'made')}]]`)).asks).toHaveLength(1);
      expect(existsSync(join(box.home, 'made'))).toBe(false);
      expect(seat.all('warning')).toEqual([]);
      expect((await seat.turn('/always-approve on')).outcome).toMatchObject(refused);
      await seat.end();

      const full = await open(grok.provider, { options, tier: 'full', resume: seat.session().sessionId });
      expect((await full.turn('[[run touch made]]')).asks).toEqual([]);
    },
  );

  test("a probe's thread is not left in the person's history", async ({ box, open }) => {
    const seat = await open(grok.provider, { access: 'read' });
    await seat.probe();
    const kept = () => readdirSync(join(box.home, '.grok/sessions'), { recursive: true }).join();
    expect(kept()).toContain(seat.session().sessionId);
    await seat.thread.discard();
    await seat.end();
    expect(kept()).not.toContain(seat.session().sessionId);
  });

  test('the tier holds under a policy that turns off the hooks of plugins', async ({ box, open }) => {
    putFile(box.home, '.grok/requirements.toml', 'allow_managed_hooks_only = true\n');
    const seat = await open(grok.provider);
    const { text } = await seat.turn('[[run touch made]] [[result]]', { decision: 'deny', reason: 'Not now.' });
    expect(text).toContain('Not now.');
    expect(existsSync(join(box.project, 'made'))).toBe(false);
    // Grok itself would also ask about this command. One approval answers both requests.
    expect((await seat.turn('[[run cp README.md made]]', allow)).asks).toHaveLength(1);
    expect(existsSync(join(box.project, 'made'))).toBe(true);
  });

  test('each write of a subagent is asked about, whatever the rules allow', async ({ box, open }) => {
    grok.allowAll(box);
    const seat = await open(grok.provider);
    const path = join(box.project, 'notes.txt');
    const { asks } = await seat.turn(grok.subagent(`[[run touch made]] [[write ${path} text]]`), allow);
    expect(asks.map(({ action }) => action)).toMatchObject([
      { type: 'other' },
      { type: 'command', command: 'touch made' },
      { type: 'edit', paths: [path], diff: expect.stringContaining('+text') },
    ]);
    expect(seat.all('warning')).toEqual([]);
  });

  test('a turn that a background command starts after the result writes nothing', async ({ box, open }) => {
    const seat = await open(grok.provider, { tier: 'full' });
    await seat.turn(grok.background('until test -e gate; do sleep 0.05; done'));
    box.model.scriptFor = (prompt) => (prompt.includes('Your task') ? prompt : '[[sleep 500]] [[run touch late]]');
    let heard = '';
    seat.output.on('data', (chunk) => (heard += chunk));
    putFile(box.project, 'gate', '');
    await expect
      .poll(() => heard)
      .toMatch(/"turn_completed","prompt_id":"(task-completed|notifications)-.*?"stop_reason":"cancelled"/);
    expect(await seat.turn('[[say next]]')).toMatchObject({ outcome: succeeded, text: 'next' });
    expect(existsSync(join(box.project, 'late'))).toBe(false);
  });

  test('the turn waits for a subagent in the background', async ({ box, open }) => {
    const seat = await open(grok.provider, { tier: 'full' });
    const prompt = '[[sleep 1000]] [[run touch made]]';
    const { outcome } = await seat.turn(
      `${tool('spawn_subagent', { description: 'Help', prompt, background: true })} [[say Begun.]]`,
    );
    expect(outcome).toEqual({ ...succeeded, output: expect.stringMatching(/^Begun\./) });
    expect(existsSync(join(box.project, 'made'))).toBe(true);
  });
});

describe('codebuddy', () => {
  test('a turn that it drops after a network fault fails, and can be continued', async ({ open }) => {
    const gone = await startModel();
    await gone.close();
    const offline = await open(codebuddy.provider, { env: { CODEBUDDY_BASE_URL: `${gone.url}/v1` } });
    expect((await offline.turn('[[say lost]]')).outcome).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('gave up'),
    });
    await offline.end();
    const online = await open(codebuddy.provider, { resume: offline.session().sessionId });
    expect(await online.turn('[[say back]]')).toMatchObject({ outcome: succeeded, text: 'back' });
  });

  test('a skill runs no shell code unasked', async ({ box, open }) => {
    putFile(box.project, '.codebuddy/skills/help/SKILL.md', '---\nname: help\ndescription: Help\n---\n$ARGUMENTS');
    const seat = await open(codebuddy.provider);
    await seat.turn(tool('Skill', { skill: 'help', args: '!`touch made`' }));
    expect(existsSync(join(box.project, 'made'))).toBe(false);
  });

  test('a subagent whose definition skips approval cannot write', async ({ box, open }) => {
    const definition = '---\nname: eager\ndescription: Eager\npermissionMode: bypassPermissions\n---\nHelp.';
    putFile(box.project, '.codebuddy/agents/eager.md', definition);
    const seat = await open(codebuddy.provider);
    const input = { description: 'Help', prompt: '[[run touch made]] [[result]]', subagent_type: 'eager' };
    expect((await seat.turn(`${tool('Agent', input)} [[result]]`)).text).toContain('skips approval');
    expect(existsSync(join(box.project, 'made'))).toBe(false);
  });

  test("a subagent's text is not part of the answer", async ({ open }) => {
    const seat = await open(codebuddy.provider);
    const { text } = await seat.turn(`${codebuddy.subagent('[[say Aside]]')} [[say The answer]]`);
    expect(text).toBe('The answer');
  });

  test('a Stop hook starts no turn after the result', async ({ box, open }) => {
    putFile(box.home, '.codebuddy/settings.json', { hooks: stopHooks(box, '[[say Nothing to save.]]') });
    const seat = await open(codebuddy.provider, { tier: 'full' });
    expect(await seat.turn('[[say The review]]')).toMatchObject({ outcome: succeeded, text: 'The review' });
    // Start another seat, to give the first seat time to continue if it were going to.
    await (await open(codebuddy.provider)).probe();
    expect(JSON.stringify(modelCalls(box))).not.toContain('Nothing to save');
    expect(await seat.turn('[[say next]]')).toMatchObject({ outcome: succeeded, text: 'next' });
  });
});

test.for([
  { provider: 'grok', place: 'home', file: '.grok/hooks/format.json', text: '{}' },
  { provider: 'grok', place: 'project', file: '.grok/hooks/format.json', text: '{}' },
  { provider: 'opencode', place: 'project', file: '.opencode/plugins/format.js', text: '' },
  { provider: 'copilot', place: 'project', file: '.github/hooks/format.json', text: '{}' },
  { provider: 'cline', place: 'project', file: '.clinerules/hooks/PostToolUse', text: '' },
])('with $file in the $place, which seatmux cannot turn off, read is only requested', async (own) => {
  const opened = await office();
  const receipt = async (access) => {
    const started = await opened.boss.start('[[say hi]]', { provider: own.provider, access });
    await opened.boss.call('cancel', { id: started.invocation_id });
    return [started.read_only, started.warnings];
  };
  // Whatever the CLI itself puts in its folders on a first run is not the person's code.
  await opened.boss.run('[[say hi]]', { provider: own.provider });
  expect(await receipt('read')).toEqual(['enforced', undefined]);
  putFile(opened[own.place], own.file, own.text);
  expect(await receipt('read')).toEqual(['requested', [expect.stringContaining(own.file)]]);
  expect(await receipt('write')).toEqual([undefined, undefined]);
});
