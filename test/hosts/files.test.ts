import { expect, test } from 'vitest';
import { valueAt } from '../../src/hosts/files/format.ts';
import { jsonc } from '../../src/hosts/files/json.ts';
import { toml } from '../../src/hosts/files/toml.ts';

const entry = { command: 'C:\\a "b"\n汉', args: ['x'], env: { A: 'b' } };

function addsAndRemoves(format, sample, path, value) {
  for (const text of [sample, `${sample}\n`, `${sample}\n\n`.replaceAll('\n', '\r\n')]) {
    const added = format.set(text, path, value);
    expect(valueAt(format.parse(added), path)).toEqual(value);
    if (text.includes('\r')) expect(added).not.toMatch(/(?<!\r)\n/);
    expect(format.remove(added, path)).toBe(text);
  }
}

test.each([
  ['{}', ['s'], entry],
  ['{ }', ['s'], entry],
  ['{\n}', ['s'], entry],
  ['{"a":1e3,"m":{"b":[1,2]}}', ['m', 's'], entry],
  ['{\n\t"m": { // none yet\n\t}\n}', ['m', 's'], entry],
  ['{\n    "a": 1 // one, two\n    /* end */\n}', ['s'], entry],
  ['{\n  "a": 1, // one\n}', ['s'], entry],
  ['{ "a": ["x" , "y"] }', ['a', 2], 'z'],
  ['{ "a": [] }', ['a', 0], 'z'],
])('JSON takes a value and gives back its own bytes: %j', (...given) => addsAndRemoves(jsonc, ...given));

test.each([
  ['', ['m', 's'], entry],
  ['# only a comment', ['m'], { s: entry }],
  ['[m.other] # mine\nx = """\n[m.s]\n"""\n# the end', ['m', 's'], entry],
  ['[m]\nother = { x = 1 }\n[z]', ['m', 's'], entry],
  ['m = { other = { x = 1 } }', ['m', 's'], entry],
  ['m = {}', ['m', 's'], entry],
  ['m.other.x = 1\n[[z]]\ny = 2', ['m', 's'], entry],
  ['p.deny = ["a"] # no\n[z]\ny = 2', ['p', 'allow'], ['b']],
  ['[p] # mine\n[[p.rules]]\ny = 2', ['p', 'allow'], ['b']],
  ['[[p.rules]]\ny = 2', ['p', 'allow'], ['b']],
  ['["p"]\nallow = [\n  "a", # why\n]', ['p', 'allow', 1], 'b'],
  ['p.allow = []', ['p', 'allow', 0], 'b'],
  ['[m.s]\nx = 1\n[m.s.tools.wait]\ny = 1', ['m', 's', 'tools', 'list'], { y: 2 }],
  ['[m.s]\nx = 1\n[m.s.env]\nA = "b"', ['m', 's', 'tools'], { wait: { y: 2 } }],
])('TOML takes a value and gives back its own bytes: %j', (...given) => addsAndRemoves(toml, ...given));

test('a TOML table that is spread over the file goes whole, and comments on its neighbours stay', () => {
  const text = '[m.s]\nx = 1\n\n# mine\n[m.other]\ny = 1\n\n[m."s".env]\nA = "b"\n';
  expect(toml.remove(text, ['m', 's'])).toBe('\n# mine\n[m.other]\ny = 1\n');
});
