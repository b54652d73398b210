import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { chineseTables } from '../../src/text/words.ts';
import { meaningsOf, writtenKeys } from '../../src/tui/input/key-table.ts';
import { keyTables } from '../../src/tui/key-tables.ts';
import { promptKeys } from '../../src/tui/prompts/keys.ts';
import { roomKeys } from '../../src/tui/room-keys.ts';

const keysOf = (tables) => tables.flatMap(({ bindings }) => bindings.flatMap(({ keys }) => keys));

test('no key is bound twice under one heading', () => {
  const bound = keyTables.flatMap((table) => keysOf([table]).map((key) => `${table.title} ${key}`));
  expect(bound).toEqual([...new Set(bound)]);
});

test('a name is short and in lower case, and stands for one action', () => {
  const keysByName = new Map();
  for (const { name, keys, does } of keyTables.flatMap(({ bindings }) => bindings)) {
    expect(name).toMatch(/^[a-z]+\.[a-z]+(-[a-z]+)*$/);
    expect(keysByName.get(name) ?? { keys, does }, name).toEqual({ keys, does });
    keysByName.set(name, { keys, does });
  }
});

test("a letter that answers a prompt means nothing else, and tmux's prefix is left alone", () => {
  const others = keysOf(keyTables.filter((table) => table !== promptKeys));
  const letters = keysOf([promptKeys]).filter((key) => key.length === 1);
  // No dialog is shown over the reader or its copy mode, where `n` is the next match.
  expect(others.filter((key) => [...letters, 'ctrl-b'].includes(key))).toEqual(['n', 'n']);
});

test('a letter that works anywhere is taken by no view', () => {
  const letters = keysOf([roomKeys]).filter((key) => /^[a-z]$/i.test(key));
  const views = keyTables.filter(({ title }) => !['Anywhere', 'While you were away'].includes(title));
  expect(keysOf(views).filter((key) => letters.includes(key))).toEqual([]);
});

const source = new URL('../../src/', import.meta.url);
const files = readdirSync(source, { recursive: true }).filter((path) => /\.tsx?$/.test(path));
const isCatalogue = (path) => path.startsWith('text/zh/');

test('no phrase is in two catalogues', async () => {
  const modules = await Promise.all(
    files.filter(isCatalogue).map((path) => import(fileURLToPath(new URL(path, source)))),
  );
  const phrases = modules.flatMap(Object.values).flatMap(Object.keys);
  expect(phrases.filter((phrase, index) => phrases.indexOf(phrase) < index)).toEqual([]);
});

const chinese = Object.assign({}, ...chineseTables);

test('every phrase is used', () => {
  const code = files.flatMap((path) => (isCatalogue(path) ? [] : readFileSync(new URL(path, source), 'utf8'))).join('');
  const isUsed = (phrase) =>
    [`'${phrase.replaceAll("'", "\\'")}'`, JSON.stringify(phrase)].some((quoted) => code.includes(quoted));
  expect(Object.keys(chinese).filter((phrase) => !isUsed(phrase))).toEqual([]);
});

test('every Chinese phrase has the holes of its English one', () => {
  const holes = (text) => [...new Set(text.match(/\{\w+\}/g))].sort();
  for (const [english, translated] of Object.entries(chinese))
    expect(holes(translated), english).toEqual(holes(english));
});

test('the manual lists the keys of the tables (vitest -u rewrites it)', async () => {
  const manual = fileURLToPath(new URL('../../docs/keys.md', import.meta.url));
  const inOrder = (binding) => {
    const meanings = meaningsOf(binding);
    return meanings.length === 2 ? `, in pairs like \`${meanings.join('` `')}\`` : '';
  };
  const sections = [...new Set(keyTables.map(({ title }) => title))].map((title) => {
    const rows = keyTables
      .flatMap((table) => (table.title === title ? table.bindings : []))
      .map(
        (binding) =>
          `| ${writtenKeys(binding).replace(/\S+/g, '`$&`')} | ${binding.does} | \`${binding.name}\`${inOrder(binding)} |`,
      );
    return [`## ${title}\n`, '| Keys | Action | Name |', '|---|---|---|', ...rows].join('\n');
  });
  const [opening] = readFileSync(manual, 'utf8').split('## ');
  await expect(`${opening}${sections.join('\n\n')}\n`).toMatchFileSnapshot(manual);
});
