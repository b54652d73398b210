import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { office } from '../support/office.ts';
import { notingPids, pidsIn, untilGone } from '../support/processes.ts';
import { scriptedSeat } from '../support/sandbox.ts';
import { openTmux } from '../support/tmux.ts';
import { command } from '../support/command.ts';

const completer =
  (script) =>
  async (...words) =>
    (await script(['complete', '--', ...words])).stdout.split('\n').filter(Boolean);

test('the command, a Tab, a boss and the room offer what the real CLIs list, and a task takes it', async () => {
  const posts = { 'worker-hard': { provider: 'codex', model: 'gpt-6.2-sol' } };
  const { script, boss, anotherBoss, supervisorPid, model, env, project, json } = await office({ posts });
  const offered = completer(script);
  expect((await script(['models', 'codex'])).stdout).toMatch(/^MODEL +EFFORTS\n[^]*gpt-6\.2-sol +low, .*, ultra\n/);
  expect(await offered('run', 'codex', '--model', 'gpt-6.2-s')).toEqual(['gpt-6.2-sol']);
  expect(await offered('run', 'Codex', 'a brief', '--effort=pe')).toEqual(['persistent']);
  expect(await offered('run', 'codex', '--model=gpt-6.2-sol', '--effort', 'pe')).toEqual([]);
  expect(await offered('run', 'worker-hard', '--effort', '')).toEqual('low medium high xhigh max ultra'.split(' '));
  expect(await offered('config', 'set', 'providers.codex.meeting.model', 'gpt-6.3-a')).toEqual(['gpt-6.3-astra']);
  expect(await offered('config', 'set', 'posts.worker-hard.effort', 'u')).toEqual(['ultra']);
  expect(await offered('run', 'nobody', '--model', '')).toEqual([]);
  expect(await supervisorPid()).toBeUndefined();

  // A boss may seat its own CLI in a meeting, so it gets that list too.
  const inClaude = await anotherBoss({ name: 'claude-code' });
  await script(['models', 'claude']);
  expect((await inClaude.call('list_members', { provider: 'claude' })).provider_details).toMatchObject({
    models: expect.arrayContaining([{ model: 'sonnet' }, { model: 'claude-sonnet-5-6' }]),
    efforts: ['low', 'medium', 'high', 'xhigh', 'max'],
  });
  expect(model.requests.filter(({ dialect }) => dialect !== 'other')).toEqual([]);

  const room = openTmux(command, { env, cwd: project });
  const press = (keys, wanted) => (room.press(keys), room.shows(wanted));
  await room.shows('No seats yet');
  await press('c', '◉ claude');
  await press('[[say listed]]\t\t\t', /▸ Model[^]*default · opus · fable · sonnet/);
  await press('sonn', /│ +sonnet · claude-sonnet-5-6 +│/);
  await press('\x0e\x0e', /Model +claude-sonnet-5-6/);
  await press('\t', /▸ Effort[^]*low · medium · high/);
  await press('\x0e', /Effort +low/);
  await press('\r', '✓ unchecked');
  const { body } = model.requests.findLast((request) => request.body?.tools?.length > 0);
  expect([body.model, body.output_config.effort]).toEqual(['claude-sonnet-5-6', 'low']);
  expect(await json('models', 'scripted')).toEqual({ models: [{ model: 'small' }, { model: 'large' }], efforts: [] });
  expect((await boss.call('list_members', { provider: 'scripted' })).provider_details.models).toHaveLength(2);
});

test('a Tab does not wait for a slow CLI, starts it once, and leaves only its list behind', async () => {
  const { script, configure, root, env, seatmuxHome, supervisorPid } = await office();
  const offered = completer(script);
  const [pids, gate] = ['pids', 'gate'].map((name) => join(root, name));
  const slow = ['/bin/sh', '-c', 'until [ -e "$0" ]; do sleep 0.1; done; exec "$@"', gate, ...scriptedSeat];
  configure({ providers: { scripted: { command: notingPids(pids, slow), models: ['named', '*'] } } });
  const scratch = () => readdirSync(env.TMPDIR).filter((name) => name.startsWith('seatmux-'));

  expect(await offered('run', 'scripted', '--model', 's')).toEqual([]);
  const started = await pidsIn(pids);
  expect(await offered('run', 'scripted', '--model', '')).toEqual(['named']);
  writeFileSync(gate, '');
  await untilGone(started);
  await expect.poll(scratch).toEqual([]);
  expect(await offered('run', 'scripted', '--model', '')).toEqual(['named', 'small', 'large']);
  expect(await pidsIn(pids)).toEqual(started);
  expect([readdirSync(join(seatmuxHome, 'models')), await supervisorPid()]).toEqual([['scripted.json'], undefined]);

  // An old list is offered as it is, and renewed for the next Tab.
  const file = join(seatmuxHome, 'models/scripted.json');
  const { key } = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, JSON.stringify({ key, listed_at: 0, models: [{ model: 'old' }, { model: '$(touch owned)' }] }));
  expect(await offered('run', 'scripted', '--model', '')).toEqual(['named', 'old']);
  await expect.poll(() => readFileSync(file, 'utf8')).toContain('small');
  await expect.poll(scratch).toEqual([]);
});

test('the command says why there is no list', async () => {
  const { script, env, seatmuxHome, home } = await office();
  const bare = {
    PATH: env.PATH,
    HOME: join(home, 'nobody'),
    TMPDIR: env.TMPDIR,
    SEATMUX_HOME: seatmuxHome,
    PI_OFFLINE: '1',
    PI_TELEMETRY: '0',
  };
  expect(await script(['models', 'pi'], { env: bare })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/credentials for no model[^]*\/login/),
  });
  expect(JSON.parse((await script(['models', 'devin', '--json'])).stdout).error.code).toBe('provider_not_installed');
  expect(existsSync(join(seatmuxHome, 'models'))).toBe(false);
  // Pi is launched with files, which must be gone before the command exits.
  expect(readdirSync(env.TMPDIR).filter((name) => name.startsWith('seatmux-'))).toEqual([]);
});
