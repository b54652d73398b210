import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { office } from '../support/office.ts';
import { card, ended, numbered, prompt, toRun } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

const colours = /\x1b\[(\d+;)*(3[0-8]|9[0-7])(;\d+)*m/;
const mouse = (button, column, row) =>
  `\x1b[<${button};${column + 1};${row + 1}M\x1b[<${button};${column + 1};${row + 1}m`;

function click(room, text) {
  const lines = room.text().split('\n');
  const row = lines.findIndex((line) => line.includes(text));
  return room.press(mouse(0, lines[row].indexOf(text), row));
}

test.each(readdirSync(new URL('../../themes', import.meta.url)))(
  'the theme %s loads, and only mono has no colour',
  async (file) => {
    const room = await stagedRoom({
      tasks: [ended('a', 'failed')],
      settings: { theme: file.replace('.json', '').toUpperCase() },
    });
    expect(room.text()).not.toContain('default theme');
    expect(colours.test(room.raw())).toBe(file !== 'mono.json');
  },
);

test('a theme of your own applies at once, as saved on Windows too, and a broken one is named', async () => {
  const { room, configure, seatmuxHome } = await office();
  const screen = await room({ columns: 140 });
  await screen.shows('No seats yet');
  const use = (name, text) => {
    writeFileSync(join(seatmuxHome, name), text);
    configure({ theme: name });
  };
  use('mine.json', '\uFEFF{\r\n  "Accent": "Bold #FF8800"\r\n}\r\n');
  await screen.until(() => screen.raw().includes('38;2;255;136;0'));
  use('typo.json', '{"accent": "cyen"}');
  await screen.shows(/default theme is used[^]*typo\.json[^]*"cyan"/);
  use('comma.json', '{"accent": "red",}');
  await screen.shows(/comma\.json[^]*column\s+17/);
  configure({ theme: 'drak', language: 'zh' });
  await screen.shows(/已改用默认主题[^]*"dark"[^]*还没有席位/);
});

test('in Chinese every border stays straight', async () => {
  const room = await stagedRoom({
    columns: 80,
    rows: 24,
    tasks: [card('a'), ended('b')],
    settings: { language: 'zh' },
  });
  await room.publish({ opened: [prompt('p', toRun('make 文件'))] });
  await room.settle();
  expect(room.text()).toMatch(/席位[^]*请求运行[^]*y 允许/);
  const { active } = room.terminal.buffer;
  for (let row = 1; row < 23; row++) expect(active.getLine(row).getCell(79).getChars()).toMatch(/[╮│┤╯]/);
});

test('a click selects, zooms and changes the view, the wheel scrolls, and neither answers a prompt', async () => {
  const transcripts = { b: [{ type: 'text', text: numbered(200, '- line') }] };
  const room = await stagedRoom({ columns: 120, tasks: [card('a'), card('b')], transcripts });
  await click(room, 'Task b');
  await click(room, 'line 200');
  expect(room.followed()).toEqual(['b']);
  await room.press(mouse(64, 50, 10).slice(0, 5));
  await room.press(mouse(64, 50, 10).slice(5));
  expect(room.text()).toMatch(/line 197.*\n├.*\n.*\n.*more below/);

  await room.publish({ opened: [prompt('p', toRun('make'))] });
  await room.press('\t');
  await room.settle();
  await click(room, 'y allow');
  await click(room, 'Meetings');
  expect(room.followed()).toEqual([]);
  expect(room.text()).toMatch(/1 needs you[^]*make/);
  expect(room.answers).toEqual([]);
});

test('with mouse off the terminal keeps its own selection', async () => {
  expect((await stagedRoom({ settings: { mouse: false } })).terminal.modes.mouseTrackingMode).toBe('none');
  expect((await stagedRoom()).terminal.modes.mouseTrackingMode).toBe('vt200');
});

test('help is searched as you type, and those letters answer no prompt', async () => {
  const room = await stagedRoom({ tasks: [card('a')] });
  await room.publish({ opened: [prompt('p', toRun('make'))] });
  await room.settle();
  for (const key of '?/deny') await room.press(key);
  expect(room.text()).toContain('Deny with a reason');
  expect(room.text()).not.toContain('Suspend');
  expect(room.answers).toEqual([]);
});
