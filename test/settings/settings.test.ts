import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseSettings } from '../../src/settings/parse-settings.ts';
import { SettingsFile } from '../../src/settings/settings-file.ts';

const clean = '{\n  "approvals": "user",\n  "providers": { "claude": { "tier": "ask" } }\n}\n';

test.each([
  ['a BOM', `\uFEFF${clean}`],
  ['CRLF', clean.replaceAll('\n', '\r\n')],
  ['capitals', clean.replace('claude', 'Claude').replace('ask', 'ASK').replace('user', 'User')],
])('a file with %s reads as a clean one', (_, text) => {
  expect(parseSettings(text)).toEqual(parseSettings(clean));
  expect(parseSettings(text).providers.claude.tier).toBe('ask');
});

test.each([
  ['{\n  // slots\n  "max_running": 2\n}', 'line 2, column 3: JSON has no comments'],
  ['{"providers": {"x": {"command": ["a",]}}}', 'column 37: JSON has no trailing commas'],
  ['{“max_running”: 2}', 'column 2: JSON has only straight double quotes'],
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

test('while the file is broken the last good settings hold, or else only the person approves', () => {
  const folder = mkdtempSync(join(tmpdir(), 'seatmux-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'config.json');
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
