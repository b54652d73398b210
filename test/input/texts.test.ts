import fc from 'fast-check';
import { expect, test } from 'vitest';
import { slashCommandIn } from '../../src/core/tasks/brief.ts';
import { parseClosingLines } from '../../src/core/tasks/closing-lines.ts';
import { maskFor } from '../../src/text/mask.ts';
import { retell } from '../../src/text/retold/retell.ts';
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

test('a stream hides a known secret however it is cut into pieces', () => {
  const around = textOf('token=', '"', 'q', 'qw', '\n', ' ', '\x1b[31m');
  fc.assert(
    fc.property(around, around, fc.integer({ min: 1, max: 9 }), (before, after, size) => {
      let shown = '';
      const stream = maskFor({ SHOP_TOKEN: 'qwe-rty-uiop' }).stream((text) => (shown += text));
      const text = `${before}qwe-rty-uiop${after}`;
      for (let at = 0; at < text.length; at += size) stream.write(text.slice(at, at + size));
      stream.end();
      expect(shown).not.toMatch(/rty|uiop/);
    }),
  );
});

test("the control room rewords none of a program's own output", () => {
  fc.assert(
    fc.property(textOf('fatal: x', '. ', '?', '"', '`', '{path}', '$&', '\n', '  '), (text) => {
      expect([retell(text, 'en'), retell(text, 'zh')]).toEqual([text, text]);
    }),
  );
});

test('a brief is a command only if its first word is a slash and a name', () => {
  const name = fc.constantFrom('review', 'plugin:fix-it', '审查');
  fc.assert(
    fc.property(fc.constantFrom('', ' ', '\r\n', '\ufeff'), name, textOf('/x', '\n'), (gap, word, rest) => {
      expect(slashCommandIn(`${gap}/${word} ${rest}`)?.name).toBe(word);
      for (const brief of [`/${word}/file ${rest}`, `See /${word} ${rest}`, `//${word}`])
        expect(slashCommandIn(gap + brief)).toBeUndefined();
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
