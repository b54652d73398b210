import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { addToProject } from '../../src/settings/project-lists.ts';
import { withSetting } from '../../src/settings/change-settings.ts';
import { parseJson } from '../../src/settings/json-syntax.ts';
import { parseSettings } from '../../src/settings/parse-settings.ts';
import { SettingsFile } from '../../src/settings/settings-file.ts';
import { decodeText } from '../../src/text/decode.ts';
import '../input/seed.ts';

const clean = '{\n  "approvals": "user",\n  "providers": { "claude": { "tier": "ask" } }\n}\n';

test.each([
  ['a BOM', `\uFEFF${clean}`],
  ['comments and trailing commas', `// mine\n${clean.replace('"ask"', '"ask", /* for now */')}`],
  ['CRLF', clean.replaceAll('\n', '\r\n')],
  ['capitals', clean.replace('claude', 'Claude').replace('ask', 'ASK').replace('user', 'User')],
])('a file with %s reads as a clean one', (_, saved) => {
  const text = decodeText(Buffer.from(saved));
  expect(parseSettings(text)).toEqual(parseSettings(clean));
  expect(parseSettings(text).providers.claude.tier).toBe('ask');
});

test.each([
  ['{\n  // 注意：，\n  "max_running"：2\n}', 'line 3, column 16: this is a full-width colon; write ":"'],
  ['{"bell": true，"mouse": true}', 'column 14: this is a full-width comma'],
  ['{"bell":\u3000true}', 'column 9: this is a full-width space'],
  ['{"meeting_members": 【"codex"】}', 'column 21: this is a full-width bracket'],
  ['{“max_running”: 2}', 'column 2: this is a curly quote'],
  ['{"theme”: "dark"}', 'column 8: this is a curly quote'],
  ['{"theme": "dark”,\n}', 'column 16: this is a curly quote'],
  ["{'max_running': 2}", 'column 2: JSON has only straight double quotes'],
  ['{"max_running": 2\n"approvals": "user"}', 'line 2, column 1: comma expected'],
  ['{"approvals": "user", "approvals": "either"}', '"approvals" is given twice'],
  ['{"providers": {"claude": {}, "Claude": {}}}', '"claude" is given twice'],
  ['{"max_runing": 2}', 'Did you mean "max_running"'],
  ['{"providers": {"codex": {"teir": "ask"}}}', '"providers.codex.teir" is not known. Did you mean "tier"'],
  ['{"providers": {"mine": {"command": "mine acp"}}}', 'expected a list of words'],
  ['{"providers": {"my agent": {}}}', 'a name is a letter'],
  ['{"max_running": "2"}', '"max_running": expected number'],
  ['[]', 'expected object'],
])('%j is refused with its cause', (text, cause) => expect(() => parseSettings(text)).toThrow(cause));

function scratchFile() {
  const folder = mkdtempSync(join(tmpdir(), 'seatmux-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'config.json');
}

test('wherever comments stand, a change keeps them all and changes only its key', () => {
  const tokens = '{ "a" : 1 , "b" : { "c" : [ "x" , "y" ] , "d" : 2 , } , "e" : 3 }'.split(' ');
  const before = { a: 1, b: { c: ['x', 'y'], d: 2 }, e: 3 };
  const changes = [
    ['a', undefined, { b: before.b, e: 3 }],
    ['e', undefined, { a: 1, b: before.b }],
    ['b.d', undefined, { ...before, b: { c: ['x', 'y'] } }],
    ['b.c', ['y', 'z'], { ...before, b: { c: ['y', 'z'], d: 2 } }],
    ['b.c', [], { ...before, b: { c: [], d: 2 } }],
    ['b', { c: ['x'], f: 4 }, { ...before, b: { c: ['x'], f: 4 } }],
    ['f.g', 4, { ...before, f: { g: 4 } }],
  ];
  const gaps = fc.array(fc.constantFrom('', ' ', '\n  ', ' // #, "q" \n', '\r\n// #\r\n', '/* # */'), {
    minLength: tokens.length,
  });
  fc.assert(
    fc.property(gaps, fc.constantFrom(...changes), (gap, [key, value, after]) => {
      // Put no comment between a key and its value, because an edit would remove that comment too.
      const text = tokens.map((token, at) => (token === ':' || tokens[at - 1] === ':' ? '' : gap[at]) + token).join('');
      const changed = withSetting(text, key.split('.'), value);
      expect([parseJson(changed, 'jsonc'), changed.split('#').length]).toEqual([after, text.split('#').length]);
    }),
    { numRuns: 1000 },
  );
  expect(withSetting('// Nothing yet.', ['bell'], false)).toBe('// Nothing yet.\n{\n  "bell": false\n}\n');
});

test('"always allow" adds to a list that has comments', () => {
  const path = scratchFile();
  const listing = (more) => `\ufeff{"projects": {"/shop": {"allow": [\n  "make", // quick${more}\n]}}}`;
  writeFileSync(path, listing(''));
  addToProject(path, '/shop', 'allow', ['npm test']);
  expect(readFileSync(path, 'utf8')).toBe(listing('\n  "npm test",'));
});

test('while the file is broken the last good settings hold, or else only the person approves', () => {
  const path = scratchFile();
  expect(new SettingsFile(path).strict()).toMatchObject({ approvals: 'either', max_running: 8 });

  writeFileSync(path, '{');
  const file = new SettingsFile(path);
  expect(file.current().approvals).toBe('user');
  writeFileSync(path, '{"max_running": 3}');
  expect(file.strict()).toMatchObject({ approvals: 'either', max_running: 3 });
  writeFileSync(path, '{');
  expect(file.current().max_running).toBe(3);
  expect(() => file.strict()).toThrow(path);
});
