import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseClosingLines } from '../../src/core/tasks/closing-lines.ts';
import { maskFor } from '../../src/text/mask.ts';
import { revealed, safeText } from '../../src/text/safe-text.ts';
import { widthOf } from '../../src/text/width.ts';
import './seed.ts';

const textOf = (...pieces: string[]) =>
  fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 3 })))
    .map((all) => all.join(''));

test('the last closing lines count, whatever stands before them', () => {
  const before = textOf(
    'Status: ',
    'done',
    'not done',
    'Not covered: ',
    '完成状态：',
    '未覆盖：',
    '\n',
    '\r\n',
    '**',
    '> ',
  );
  const closings = fc.constantFrom('Status: partial\nNot covered: B', '**完成状态**：部分\r\n**未覆盖**：B');
  fc.assert(
    fc.property(before, closings, (text, closing) => {
      expect(['done', 'partial', 'not_done', 'missing']).toContain(parseClosingLines(text).status);
      expect(parseClosingLines(`${text}\n${closing}`)).toEqual({ status: 'partial', not_covered: 'B' });
    }),
  );
});

test('a known secret is hidden wherever it stands', () => {
  const around = textOf('token=', '"', 'Bearer ', 'sk-', '://a:', '@', '\n', '$1', '$&');
  const secrets = fc.string({ minLength: 8 }).map((text) => `q${text}`);
  fc.assert(
    fc.property(around, secrets, around, (before, secret, after) => {
      const mask = maskFor({ SHOP_TOKEN: secret });
      expect(mask(before + secret + after)).not.toContain(secret);
    }),
  );
});

test('no text keeps a character that a terminal obeys, and plain text is left alone', () => {
  const unruly = textOf('\x1b', '[', ']', '2J', ';', '\x07', '\x9b', '\r', '\u202e', '\\', '\n');
  fc.assert(
    fc.property(unruly, fc.string(), (text, plain) => {
      for (const show of [safeText, revealed]) {
        expect(show(text)).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
        expect(show(plain)).toBe(plain);
      }
    }),
  );
});

test('a long text is as wide as its characters together', () => {
  const characters = fc.constantFrom('a', '汉', 'e\u0301', '👨‍👩‍👧', '🇨🇳', '👍🏽');
  fc.assert(
    fc.property(fc.array(characters, { minLength: 300, maxLength: 400 }), (all) => {
      expect(widthOf(all.join(''))).toBe(all.reduce((sum, each) => sum + widthOf(each), 0));
    }),
    { numRuns: 50 },
  );
});
