import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { retoldLink } from '../../src/client/retold-link.ts';
import { linkRoom } from '../../src/client/room-link.ts';
import { troubleOf } from '../../src/protocol/refusal.ts';
import { office } from '../support/office.ts';
import { socketClient } from '../support/socket-client.ts';
import { bossWords, hasChinese } from '../support/spoken.ts';

/** Three English words in a row. */
const englishProse = /(^|\s)[A-Za-z]{2,} [a-z]{2,} [a-z]{2,}\b/;

test('what a real supervisor refuses or warns of names its cause and a step for the person, in either language', async () => {
  const providers = { grok: { enabled: false }, pi: { command: ['no-such-pi'] }, claude: { models: ['opus'] } };
  const { env, project, root, boss, script } = await office({ tier: 'full', providers });
  let language;
  const link = retoldLink(linkRoom(socketClient(env, { caller: { kind: 'user' } })), () => language);
  const ask = (method, params) => link.request(method, params);
  const once = (method, params) => ask(method, { request_id: randomUUID(), ...params });
  const start = (more) => once('start', { provider: 'scripted', cwd: project, prompt: '[[say ok]]', ...more });
  const idOf = ({ invocation_id }) => ({ invocation_id });

  const plain = join(root, 'plain');
  mkdirSync(plain);
  const done = idOf(await boss.run('[[say ok]]'));
  const conflicting = idOf(await boss.run('[[write README.md theirs]]', { worktree: true }));
  const unfinished = idOf(await boss.run('[[write a.txt a]] [[say Status: partial]]', { worktree: true }));
  writeFileSync(join(project, 'README.md'), 'mine');
  const busy = idOf(await boss.start('[[sleep 600000]]'));
  const members = [
    { provider: 'scripted', id: 'one' },
    { provider: 'scripted', id: 'two' },
  ];
  const { group_id } = await once('round', { members, seats: ['one'], cwd: project, prompt: '[[sleep 600000]]' });
  const ended = (reply) => link.resultOf(reply.invocation_id).then(({ error }) => error.message);

  // Each is a request, a fact that must survive in both languages, and the step in English.
  const cases = [
    [() => start({ cwd: join(root, 'nowhere') }), 'nowhere', 'choose another folder'],
    [() => start({ provider: 'grok' }), 'grok', 'Turn it on in the Roster view'],
    [() => start({ provider: 'pi' }), 'no-such-pi', 'npm install'],
    [() => start({ provider: 'claude', provider_options: { model: 'tiny' } }), 'tiny', 'Use one of: opus'],
    [() => start({ provider: undefined, seat: 'frontend-builderr' }), 'frontend-builderr', 'Roster view'],
    [() => start({ cwd: plain, worktree: true }), 'not a git repository', 'set Worktree to no'],
    [() => start({ land: true, worktree: false }), '', 'Set Worktree to yes'],
    [() => start({ attempts: 99 }), '', 'Attempts: must be at most'],
    [() => start({ after: ['zzzz'] }), 'zzzz', 'History view'],
    [() => start().then(({ warnings }) => warnings.join(' ')), busy.invocation_id, 'make it read-only'],
    [() => start({ prompt: '[[exit 3]]' }).then(ended), '3', 'before it ended its turn'],
    [() => once('message_seat', { ...done, message: ' ', when: 'after' }), '', 'Write it first'],
    [() => once('continue_seat', done), done.invocation_id, 'Send it a message instead'],
    [() => ask('archive_seat', { ...busy, archived: true }), '', 'Cancel its task first'],
    [() => ask('cancel', { id: 'zzzz' }), 'zzzz', 'History view'],
    [() => ask('take_over', done), 'scripted', 'Send it a message instead'],
    [() => ask('worktree', { action: 'update', ...done }), done.invocation_id, 'Select a seat that has one'],
    [() => ask('worktree', { action: 'discard', ...conflicting }), '1', 'discard it anyway'],
    [
      () => ask('worktree', { action: 'keep', ...conflicting }),
      conflicting.invocation_id,
      'Select one of the candidates',
    ],
    [
      () => once('worktree', { action: 'land', ...conflicting }).then(ended),
      'README.md',
      'Commit or stash those files',
    ],
    [() => once('worktree', { action: 'land', ...unfinished }).then(ended), unfinished.invocation_id, 'land it anyway'],
    [() => once('round', { group_id, seats: ['one'], prompt: 'Again' }), '1', 'or cancel it'],
    [
      () =>
        once('round', {
          members: [members[0], { id: 'two', provider: 'grok' }],
          seats: ['one'],
          cwd: project,
          prompt: 'x',
        }),
      'grok',
      'Roster view',
    ],
    [() => once('team', { action: 'advance', cwd: project, node: 'login' }), 'project', 'seatmux team init'],
    [() => once('pass_gate', { id: 'zzzz', decision: 'approve' }), 'zzzz', 'Team view'],
    [() => link.answer('zzzz', { decision: 'allow' }), 'zzzz', 'needs no answer'],
  ];
  for (const [request, fact, step] of cases) {
    language = 'en';
    const english = await request().catch(troubleOf);
    language = 'zh';
    const chinese = await request().catch(troubleOf);
    expect.soft(english).toContain(step);
    expect.soft(chinese).toMatch(hasChinese);
    expect.soft(chinese.replace(/(fatal|npm|401).*|`.*?`/g, '')).not.toMatch(englishProse);
    for (const text of [english, chinese]) {
      expect.soft(text).toContain(fact);
      expect.soft(text).not.toMatch(bossWords);
    }
  }

  // A boss and a script still get the original wording.
  expect((await boss.start('[[say ok]]')).warnings.join()).toContain('pass access: "read"');
  expect((await script(['run', 'grok', 'x'])).stderr).toContain('The person can set providers.grok.enabled to true.');
});

test("the room's panes and forms use the person's words, and follow a change of language", async () => {
  const { room: openRoom, boss, configure } = await office();
  const room = openRoom({ columns: 200 });
  await room.shows('No seats yet');
  await boss.run('[[fail 429]]');
  await room.shows('Continue this seat once the limit resets.');
  configure({ language: 'zh' });
  await room.shows('额度重置后，可以让这个席位继续。');
  room.press('c');
  await room.shows('要它做什么？');
  for (const keys of ['Tidy up', '\t', '\t', '/nowhere']) room.press(keys);
  await room.shows('/nowhere');
  room.press('\r');
  await room.shows('"/nowhere" 不存在，或不是目录。');
});
