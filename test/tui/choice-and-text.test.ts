import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { office } from '../support/office.ts';
import { ended } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

const [up, right] = ['\x1b[A', '\x1b[C'];

async function rosterAt(section: string, row: string) {
  const room = await stagedRoom({ replies: { providers: () => [] } });
  await room.press('5');
  await room.click(section);
  await room.click(row);
  await room.press('\r');
  return room;
}

test('a theme that is chosen after a path was typed is the one that is saved', async () => {
  const { room: openRoom, settingsFile } = await office();
  const room = openRoom();
  const press = (keys, wanted) => {
    room.press(keys);
    return room.shows(wanted);
  };
  await room.shows('Roster');
  await press('5', 'Providers');
  await press('h', '▸ Orchestration');
  await press('j'.repeat(6), '▸ Theme');
  await press('\r', 'Its file');
  await press('\tgone.json', 'gone.json');
  await press(`${up}m`, '◉ mono');
  await press('\r', /Saved theme|is broken/);
  expect(JSON.parse(readFileSync(settingsFile, 'utf8')).theme).toBe('mono');

  await press('j\r', '◉ auto');
  await press('t\r', 'Saved layout');
  expect(JSON.parse(readFileSync(settingsFile, 'utf8')).layout).toBe('tiles');
});

test('typing a path chooses "a file" in plain sight, and erasing it brings the theme back', async () => {
  const room = await rosterAt('Settings', 'Theme');
  await room.press('\tmine.json');
  expect(room.text()).toContain('◉ a file');
  await room.press('\x15');
  expect(room.text()).toContain('◉ auto');
  await room.press(`${up}a\r`);
  expect(room.text()).toContain('△ Give the path of its file');
});

test('typing a rule chooses the level that follows it', async () => {
  const room = await rosterAt('Settings', 'Theme');
  await room.press('\x03');
  await room.press('g\r');
  await room.press('\tAsk on Fridays');
  expect(room.text()).toContain('◉ custom');
});

test('a model that is typed for a post of nobody is not dropped unseen', async () => {
  const room = await stagedRoom({ replies: { providers: () => [] } });
  await room.press('5');
  for (const keys of ['l', '\r', 'j', '\r', '\tlarge\r']) await room.press(keys);
  expect(room.text()).toContain('△ Choose a provider');
});

test("an export's format follows the ending that is typed, until the person chooses another", async () => {
  const invocation = { invocation_id: 'a', title: 'Task a', status: 'succeeded', output: 'All of it.' };
  const replies = {
    search: () => ({ hits: [ended('a')] }),
    preview: () => ({ invocation, prompt: 'Do it.', decisions: [] }),
    show: () => ({ title: 'Task a', invocation, prompt: 'Do it.', decisions: [], transcript: [] }),
  };
  const room = await stagedRoom({ replies });
  for (const keys of ['4', 'e', 'out.json']) await room.press(keys);
  expect(room.text()).toContain('◉ JSON');
  await room.press(`\t${right}\t${right}\r`);
  const [, copied] = /\x1b\]52;\w*;([\w+/=]+)/.exec(room.raw());
  expect(atob(copied)).toMatch(/^# /);
});
