import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { membersNamed, roundWhen } from '../support/meeting.ts';
import { office } from '../support/office.ts';

const atFull = { providers: { scripted: { tier: 'full' } } };

test('search finds words, parts of names and paths, phrases and Chinese, and reads nothing as syntax', async () => {
  const { boss, json, script } = await office(atFull);
  await boss.run('[[say The token refresh in getUserName is fixed, in Go.]]', { title: 'Login' });
  await boss.run('[[say 数据库的缓存失效了。用redis吧]]', { title: 'Cache' });
  await boss.run('[[run true --dry-run src/auth/session_store.ts]] [[say Refresh the token.]]', { title: 'Paths' });
  const titles = async (query) => (await json('search', query)).map(({ title }) => title);

  const expected = {
    'REFRESH token': ['Paths', 'Login'],
    '"token refresh"': ['Login'],
    '"token refr': ['Login'],
    'login username': ['Login'],
    'auth/session': ['Paths'],
    go: ['Login'],
    缓存: ['Cache'],
    '库 Redis': ['Cache'],
    存缓: [],
    了用: [],
    'token OR 缓存': [],
    'token* (refresh) ^the': ['Paths', 'Login'],
    "private: NEAR( '; --": [],
    '"*': [],
  };
  const found = Object.keys(expected).map(async (query) => [query, await titles(query)]);
  expect(Object.fromEntries(await Promise.all(found))).toEqual(expected);

  expect(await script(['search', 'token', '--limit', '1'])).toMatchObject({
    stdout: expect.stringMatching(/^ID .*\n.* Paths\n {2}brief: .*Refresh the token.*$/),
    stderr: expect.stringContaining('raise --limit'),
  });
  expect((await script(['search', ...'abcdefghijklmnopq'])).stderr).toContain('at most 16 words');
});

test('a snippet is masked even where it cuts a secret, and a huge text is searched at both ends', async () => {
  const { boss, script, json, env } = await office();
  const secret = 'correct-horse-battery-staple-and-more';
  const filler = 'filler '.repeat(20_000);
  await boss.run(`[[say ok]] ${secret} opening ${filler} midway ${filler} closing`, { title: 'Huge' });

  const { stdout } = await script(['search', 'opening', 'closing'], { env: { ...env, MY_TOKEN: secret } });
  expect(stdout).toContain('[masked] opening');
  expect(stdout).not.toContain('staple');
  expect(await json('search', 'midway')).toEqual([]);
});

test('a seat finds the record of a meeting, and nothing that is kept from it', async () => {
  const { boss, json, project } = await office(atFull);
  const { round, group_id } = await boss.call('run_round', {
    title: 'Animals',
    cwd: project,
    members: [...membersNamed('ann'), { id: 'bob', provider: 'scripted', access: 'write' }],
    review: true,
    prompt: 'Which one?',
    seats: ['ann', 'bob'],
    instructions: { ann: '[[say Otters.]] Whisper.', bob: '[[run echo lemur]] [[say Badgers.]]' },
  });
  await roundWhen(boss, round, ({ reason }) => reason === 'review_needed');
  expect(await json('search', 'animals', 'otters')).toMatchObject([{ group_id }]);
  await boss.call('decide_answers', { round_id: round.round_id, decisions: { ann: 'publish', bob: 'private' } });
  await roundWhen(boss, round);
  expect(await json('search', 'badgers', 'whisper')).toMatchObject([{ group_id, snippet: { in: 'private' } }]);
  expect(await json('search', 'lemur')).toMatchObject([{ meeting: { member: 'bob' } }, { group_id }]);

  // Spelled in pieces, or the task would find its own brief.
  const searches = ["whis''per", "badg''ers", "lem''ur", "ott''ers"].map(
    (word) => `${command.join(' ')} search ${word}`,
  );
  const { output } = await boss.run(`[[run ${searches.join('; ')}]] [[result]]`);
  expect(output).toMatch(/^(Nothing matches.\n){3}ID .*\n.* Animals\n {2}entry: Otters.\n?$/);
});
