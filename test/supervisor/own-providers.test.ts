// A custom provider in the settings may have the same name as a provider that was built in later.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allMembers, memberNamed } from '../../src/core/roster/members.ts';
import { builtInIds } from '../../src/protocol/provider-ids.ts';
import { parseSettings } from '../../src/settings/parse-settings.ts';
import { office } from '../support/office.ts';
import { scriptedSeat } from '../support/sandbox.ts';

const settingsWith = (providers) => parseSettings(JSON.stringify({ providers }));
const later = builtInIds.slice(builtInIds.indexOf('gemini'));

test.each(['acp', 'terminal'])('an own %s provider takes nothing from the built-in one of its name', (protocol) => {
  const own = { protocol, command: ['mine', '--flag'] };
  const described = (id) => {
    const { provider, ...rest } = memberNamed(settingsWith({ [id]: own }), id);
    const launch = provider.launch({ cwd: '/', tier: 'full', access: 'write', options: {}, model: 'big' });
    const { options, ...declared } = { ...provider, id: '', advice: '' };
    return JSON.stringify({
      ...rest,
      ...declared,
      launch,
      options: Object.keys(options.shape),
      has: Object.keys(provider),
    });
  };
  for (const id of builtInIds) expect(described(id), id).toBe(described('other'));
});

test('own providers keep their order, ahead of the CLIs that were built in later', () => {
  const own = { protocol: 'acp', command: ['mine'] };
  const tuned = Object.fromEntries(
    later
      .slice(1)
      .toReversed()
      .map((id) => [id, { tier: 'ask' }]),
  );
  const settings = settingsWith({ ...tuned, zed: own, claude: own, gemini: own, aider: own });
  expect(allMembers(settings).map(({ provider }) => provider.id)).toEqual([
    ...builtInIds.filter((id) => !later.includes(id)),
    ...['zed', 'gemini', 'aider'],
    ...later.slice(1),
  ]);
});

test('the lines that the manual gives for own providers are good settings', () => {
  const page = readFileSync(new URL('../../docs/providers.md', import.meta.url), 'utf8');
  const section = /^## Adding your own provider\n[^]*?^## /m.exec(page)[0];
  const commands = [...section.matchAll(/^```json\n([^]*?)^```/gm)].flatMap(([, text]) =>
    allMembers(parseSettings(text)).flatMap(({ settings, command }) => (settings.protocol ? command.join(' ') : [])),
  );
  expect(commands).toEqual(['agent acp', 'kimi acp', 'goose acp', 'aider --yes-always --message-file {brief_file}']);
});

test('an own gemini is started as its settings say, by a post, a follow-up, doctor and a Tab', async () => {
  const { boss, script, json, configure, root, env } = await office();
  const log = join(root, 'starts');
  const wrapper = `#!/bin/sh\necho "$* $(env | grep -c ^GEMINI_SANDBOX)" >>${log}\nexec ${scriptedSeat.join(' ')}\n`;
  writeFileSync(join(root, 'bin/my-gemini'), wrapper, { mode: 0o755 });
  const off = Object.fromEntries(builtInIds.map((id) => [id, { enabled: false }]));
  const gemini = { protocol: 'acp', command: ['my-gemini', '--acp'], tier: 'ask' };
  configure({ providers: { ...off, gemini }, posts: { 'worker-easy': { provider: 'gemini', model: 'large' } } });

  const first = await boss.run('[[say remembered]]', { provider: undefined, seat: 'worker-easy' });
  expect(first).toMatchObject({ status: 'succeeded', provider: 'gemini', model: 'large' });
  await script(['stop']);
  const next = await json('run', 'gemini', '[[history]]', '--resume', first.session_id);
  expect(next.output).toContain('remembered');
  expect((await boss.call('list_members')).permissions).toEqual({ gemini: 'ask', scripted: 'auto' });
  expect((await json('doctor', 'gemini')).providers).toMatchObject([
    { state: 'ready', path: join(root, 'bin/my-gemini') },
  ]);
  await script(['models', 'gemini']);
  expect((await script(['complete', '--', 'run', 'gemini', '--model', ''])).stdout).toBe('small\nlarge');
  expect((await script(['complete', '--', 'run', 'gem'])).stdout).toBe('gemini');
  expect(new Set(readFileSync(log, 'utf8').trim().split('\n'))).toEqual(new Set(['--acp 0', '--acp --version 0']));

  // A custom provider's command starts a seat, so it is no evidence that a host of that name is installed.
  const { stdout } = await script(['setup', '--dry-run'], { env });
  expect([stdout.includes('zcode:'), stdout.includes('gemini:')]).toEqual([true, false]);
});

test('the real Gemini CLI works from the line that earlier manuals gave', async () => {
  const { boss } = await office({ providers: { gemini: { protocol: 'acp', command: ['gemini', '--acp'] } } });
  expect(await boss.run('[[say hello]]', { provider: 'gemini' })).toMatchObject({
    status: 'succeeded',
    output: 'hello',
  });
});
