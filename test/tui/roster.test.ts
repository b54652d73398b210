import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { office } from '../support/office.ts';
import { scriptedSeat } from '../support/sandbox.ts';
import { builtInIds } from '../../src/protocol/provider-ids.ts';
import { noon } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

const [escape, up, right, down] = ['\x1b', '\x1b[A', '\x1b[C', '\x1b[B'];

const provider = (id, fields = {}) => ({
  provider: id,
  path: `/bin/${id}`,
  install: `Install ${id}.`,
  tier: 'auto',
  tiers: ['ask', 'auto', 'full'],
  cooldowns: [],
  ...fields,
});

test('versions are asked for one at a time, only while the roster is open, and it never waits for them', async () => {
  const waiting = [];
  const room = await stagedRoom({
    replies: {
      providers: () => [provider('claude'), provider('devin', { path: undefined }), provider('codex')],
      provider_version: () => new Promise((resolve) => waiting.push(resolve)),
    },
  });
  const asked = () => room.requests.flatMap(([, params]) => params.provider ?? []);
  expect(room.requests).toEqual([]);
  await room.press('5');
  for (const key of 'jj') await room.press(key);
  expect(room.text()).toMatch(/claude +✓ found +….*\n.*codex.*\n.*▸ \[\+\] 1 not installed.*\n│ +│[^]*│ devin +│/);
  for (const key of '\rj') await room.press(key);
  expect(room.text()).toMatch(/▸ devin +· not found[^]*Install devin\./);

  await room.press('1');
  waiting[0]({ version: '2.1.0' });
  await room.pass(1000);
  expect(asked()).toEqual(['claude']);
  await room.press('5');
  await room.pass(120);
  expect(room.text()).toMatch(/claude +✓ found +2\.1\.0/);
  expect(asked()).toEqual(['claude', 'codex']);
});

test('a cooldown shows its cause and its end, and leaves when that comes', async () => {
  const until = new Date(noon + 60_000);
  const cooldowns = [
    { provider: 'codex', model: 'big', code: 'insufficient_quota', message: 'Used up', until: until.toISOString() },
  ];
  const replies = { providers: () => [provider('codex', { cooldowns })], provider_version: () => ({}) };
  const room = await stagedRoom({ replies });
  await room.press('5');
  await room.pass(120);
  expect(room.text()).toContain(`until ${until.toTimeString().slice(0, 5)}: its quota ran out. (big) Used up`);
  await room.pass(60_000);
  expect(room.text()).toMatch(/codex +✓ found/);
});

test('a quota meter shows until its window resets', async () => {
  const resets_at = new Date(noon + 60_000).toISOString();
  const quotas = [{ provider: 'codex', window: '5h', used_percent: 43, resets_at, stale_at: resets_at }];
  const replies = { providers: () => [provider('codex', { quotas })], provider_version: () => ({}) };
  const room = await stagedRoom({ replies });
  await room.press('5');
  await room.pass(120);
  expect(room.text()).toMatch(/quota used[^]*codex +✓ found +5h 43%[^]*Quota 5h: 43% used, resets at \d\d:\d\d/);
  await room.pass(60_000);
  expect(room.text()).not.toMatch(/quota/i);
});

test('the posts that nobody holds are one row, until it is opened', async () => {
  const settings = { posts: { 'worker-hard': { provider: 'codex' } } };
  const room = await stagedRoom({ columns: 80, rows: 24, settings, replies: { providers: () => [] } });
  for (const key of '5lj') await room.press(key);
  expect(room.text()).toMatch(/worker-hard +codex.*\n.*▸ \[\+\] 23 unbound posts.*\n│ +│[^]*enter show them/);
  await room.press('\r');
  expect(room.text()).toMatch(/▸ \[-\] 23 unbound posts.*\n│ +explorer-easy +reads/);
  await room.press('\r');
  expect(room.text()).not.toMatch(/explorer-easy +reads/);
});

test('the mouse turns to a section, selects a row and opens it', async () => {
  const room = await stagedRoom({ replies: { providers: () => [] } });
  await room.click('Roster');
  await room.click('Settings');
  await room.wheel('Theme');
  expect(room.text()).toContain('▸ Who answers prompts');
  await room.click('Language');
  await room.click('▸ Language');
  expect(room.text()).toContain('◉ English');
});

test('the person runs the roster from the room, and the rest of the file stays as they wrote it', async () => {
  const { boss, room: openRoom, settingsFile } = await office();
  const providers = {
    ...Object.fromEntries(builtInIds.map((id) => [id, id === 'codex' ? {} : { command: ['absent'] }])),
    scripted: { protocol: 'acp', command: scriptedSeat },
  };
  const opening = '\uFEFF{\r\n\t"Keep_Warm_Seconds":   7,\r\n';
  writeFileSync(settingsFile, `${opening}\t"providers": ${JSON.stringify(providers)}\r\n}\r\n`);
  const saved = () => JSON.parse(readFileSync(settingsFile, 'utf8').slice(1));
  const room = openRoom();
  const press = (keys, wanted) => {
    room.press(keys);
    return room.shows(wanted);
  };
  await room.shows('Roster');
  await press('5', /codex +✓ found +\d+\.\d+/);

  await boss.run('[[fail 402]]');
  await press(`G${up}`, /▸ scripted +△ cooling down[^]*billing failed/);
  await press('x', /scripted +✓ found/);
  expect((await boss.run('[[say back]]')).output).toBe('back');

  const asked = /Give scripted the tier full\?[^]*enter save +esc back/;
  await press('\r', '▸ Tier');
  await press(`${right}\t\tsmall, large\thuge`, 'huge');
  await press('\r', asked);
  await press(escape, 'enter save   esc close');
  expect(saved().providers.scripted.tier).toBeUndefined();
  await press('\r', asked);
  await press('\r', /providers\.scripted\.task\.model.*not among/);
  expect(saved().providers.scripted.tier).toBeUndefined();
  await press('\x15large', /Task model +large/);
  await press('\r', asked);
  await press('\r', /scripted +✓ found.*full +large +small, large/);

  await press('l', /▸ \[\+\] \d+ unbound posts/);
  await press('\r', '[-]');
  await press('j', '▸ explorer-easy');
  await press('\r', '◉ nobody');
  await press('s', '◉ scripted');
  await press('\r', /explorer-easy +scripted +✓ found/);
  await press(' ', /explorer-easy +scripted +· turned off/);
  expect(saved().posts).toEqual({ 'explorer-easy': { provider: 'scripted', enabled: false } });

  await press('l', '▸ Orchestration');
  await press('\r', '▸ Level');
  await press('c\tAsk on Fridays', 'Ask on Fridays');
  await press('\r', 'A boss follows your own rule. Ask on Fridays');
  await press(down.repeat(2), '▸ Tasks at once');
  await press('\r', 'enter save');
  await press('\x153', /│ 3 /);
  await press('\r', /▸ Tasks at once +3 [^]*Saved max_running/);
  await press(down.repeat(4), '▸ Theme');
  await press('\r', 'Its file');
  await press('\tgone.json', 'gone.json');
  await press('\r', 'is broken');
  await press(escape, 'enter change');
  await press(down.repeat(2), '▸ Language');
  await press('\r', '◉ English');
  await press(right, '◉ 中文');
  await press('\r', '编排级别');

  expect(saved()).toMatchObject({ orchestration: 'custom', max_running: 3, language: 'zh' });
  expect(saved().theme).toBeUndefined();
  expect(saved().providers.scripted).toEqual({
    ...providers.scripted,
    tier: 'full',
    models: ['small', 'large'],
    task: { model: 'large' },
  });
  expect(readFileSync(settingsFile, 'utf8').startsWith(opening)).toBe(true);
});
