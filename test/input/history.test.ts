// What a person or a script gives to look into the history: search terms, and the cursors of events.
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { readEvents } from '../../src/features/history/events.ts';
import { openHistory } from '../../src/store/migrations.ts';
import { fold, patternFor, termsOf } from '../../src/text/search-terms.ts';
import { scratchFolder } from './scratch-folder.ts';
import { joined, recasing, slipping } from './typing.ts';

test('any run of words from a text finds that text and is marked in it, in any letter case', () => {
  const word = fc.constantFrom(
    'a',
    'db',
    'login',
    'Café',
    'ΟΔΟΣ',
    'v2',
    '密码',
    '修',
    'ログイン',
    '🎉',
    'a.ts',
    'f(x)',
    'c++',
  );
  const words = fc.array(word, { minLength: 1, maxLength: 3 });
  const quotes = fc.constantFrom('%', '"%"', '“%”', '"%');
  fc.assert(
    fc.property(
      words,
      words,
      fc.constantFrom(' ', '\r\n', '\t'),
      quotes,
      recasing,
      (before, sought, gap, form, recase) => {
        const text = [...before, ...sought, 'end'].join(gap);
        const terms = termsOf(form.replace('%', recase(sought.join(' '))));
        expect(terms).not.toEqual([]);
        for (const term of terms) {
          expect(fold(text)).toContain(term);
          expect(text).toMatch(patternFor([term]));
        }
      },
    ),
  );
});

test('no mark in a query acts as syntax', () => {
  const piece = fc.oneof(fc.constantFrom(...'"*()[]{}\\^$|?+.-:\0 a密'), fc.string({ unit: 'binary', maxLength: 1 }));
  fc.assert(
    fc.property(joined(piece, 8), (query) => {
      const terms = termsOf(query);
      expect(terms.join('')).not.toMatch(/[\p{P}\p{Cc}^$|+]/u);
      expect('_ _').not.toMatch(patternFor(terms));
    }),
  );
});

const { root } = scratchFolder();

test('a cursor gives exactly the later events, and one with a slip in it is refused', async () => {
  const database = await openHistory(join(root, 'history.db'));
  onTestFinished(() => database.close());
  await database.write(Array(12).fill([`INSERT INTO events (type) VALUES ('task_accepted')`]));
  const after = async (since?: string) =>
    (await readEvents(database, { since }, new AbortController().signal)).events.map(({ cursor }) => cursor);
  const all = await after();
  await fc.assert(
    fc.asyncProperty(fc.nat(11), slipping(...'019af-. \n'), async (at, slip) => {
      expect(await after(all[at])).toEqual(all.slice(at + 1));
      if (slip(all[at]) === all[at]) return;
      const code = expect.stringMatching(/^(invalid_argument|cursor_expired)$/);
      await expect(after(slip(all[at]))).rejects.toMatchObject({ code });
    }),
  );
});
