import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutToJsonBytes, jsonBytes } from '../../src/text/bytes.ts';
import { lineReader } from '../../src/text/lines.ts';
import { revealed, safeText } from '../../src/text/safe-text.ts';
import { cutToWidth } from '../../src/text/width.ts';
import '../input/seed.ts';

const anyText = fc.string({ unit: 'binary', maxLength: 60 });

test('text cut to a size in JSON is the longest start that fits, and ends at a character', () => {
  fc.assert(
    fc.property(anyText, fc.nat(200), (text, size) => {
      const cut = cutToJsonBytes(text, size);
      const [next = ''] = text.slice(cut.length);
      expect(text.startsWith(cut) && cut.isWellFormed() && jsonBytes(cut) - 2 <= size).toBe(true);
      expect(next === '' || jsonBytes(cut + next) - 2 > size).toBe(true);
    }),
  );
});

test('CJK counts two columns', () => {
  expect([cutToWidth('修复登录', 8), cutToWidth('修复登录', 7), cutToWidth('修复登录', 6)]).toEqual([
    '修复登录',
    '修复登…',
    '修复…',
  ]);
});

test('neither safe nor revealed text can drive a terminal', () => {
  const piece = fc.constantFrom('\x1b', '[', ']', '2J', '\x07', '\x9b', '\r', '\u202e', '\u2066', '\b', 'a');
  fc.assert(
    fc.property(
      fc.array(piece),
      (pieces) => !/[\x07\b\r\x1b\x9b\u202e\u2066]/.test(safeText(pieces.join('')) + revealed(pieces.join(''))),
    ),
  );
});

test('lines are the same however the bytes are chunked, and one past the limit is skipped', () => {
  const bytes = Buffer.from(`汉字\n\n{${'x'.repeat(2000)}}\nlast\n`);
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 3000 }), (size) => {
      const seen = [];
      const read = lineReader(1000, {
        line: (text) => seen.push(text),
        skipped: (start, end) => seen.push([start[0], end.at(-1)]),
      });
      for (let at = 0; at < bytes.length; at += size) read(bytes.subarray(at, at + size));
      expect(seen).toEqual(['汉字', '', ['{', '}'], 'last']);
    }),
  );
});
