import { expect, test } from 'vitest';
import { builtInProviders } from '../../src/providers/built-in.ts';
import { office } from '../support/office.ts';

const off = Object.fromEntries(builtInProviders.map(({ id }) => [id, { enabled: false }]));

test('a key that is set applies to the open room, and a clash is named there and by doctor while work goes on', async () => {
  const { boss, room: openRoom, script } = await office({ providers: off });
  const room = openRoom();
  await room.shows('? help');
  await script(['config', 'set', 'keys.room.help', 'F1']);
  await room.shows('f1 help');
  room.press('\x1bOP');
  await room.shows('Marks');

  await script(['config', 'set', 'keys.seat.cancel', 'm']);
  await room.shows('"m" is the key of both');
  expect((await script(['doctor'])).stdout).toContain('keys: "m" is the key of both seat.cancel and seat.message.');
  expect(await boss.run('hello')).toMatchObject({ status: 'succeeded' });
});

test("a key of the person's own leaves a program that they type into", async () => {
  const { boss, room: openRoom } = await office({
    keys: { 'terminal.leave': 'ctrl-q' },
    providers: {
      waiter: { protocol: 'terminal', command: ['/bin/sh', '-c', 'echo ready; read line', '{brief_file}'] },
    },
  });
  const room = openRoom();
  await boss.start('wait', { provider: 'waiter' });
  await room.shows('ready');
  room.press('i');
  await room.shows('ctrl-q leave');
  room.press('\x11');
  await room.shows('q detach');
});
