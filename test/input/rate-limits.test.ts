// When a rate limit resets, and how much of a quota is used.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Quotas } from '../../src/core/roster/quotas.ts';
import { resetTimeIn } from '../../src/core/roster/reset-time.ts';
import { quotaSchema } from '../../src/protocol/roster.ts';
import { metersOf } from '../../src/providers/wire/app-server/meters.ts';
import { joined, recasing } from './typing.ts';

const [minute, hour, day] = [60_000, 3_600_000, 86_400_000];
const now = fc
  .integer({ min: 0, max: 3 * 365 * 24 * 60 })
  .map((minutes) => Date.UTC(2026, 0) + minutes * minute + 1000);
const opening = fc.constantFrom('', '429 Too Many Requests. ', "You've hit your limit · ", 'Used 30000, limit 5 m. ');

test('a wait is read in any of its spellings', () => {
  const units = [
    [day, 'd', ' day', ' days'],
    [hour, 'h', ' hr', ' hours'],
    [minute, 'm', ' min', ' minutes'],
    [1000, 's', ' sec', ' seconds'],
    [1, 'ms', ' milliseconds'],
  ];
  const parts = fc
    .subarray(units, { minLength: 1 })
    .chain((some) =>
      fc.tuple(
        ...some.map(([ms, ...names]) =>
          fc.tuple(fc.constantFrom(1, 2.5, 59), fc.constantFrom(...names), fc.constant(ms)),
        ),
      ),
    );
  const lead = fc.constantFrom('Try again in', 'retry after', 'resets in', 'It is available again in');
  const gap = fc.constantFrom('', ' ', ', ', ' and ');
  fc.assert(
    fc.property(now, opening, lead, parts, gap, recasing, (at, before, words, spans, between, recase) => {
      const said = spans.map(([count, name]) => count + name).join(between);
      const wait = spans.reduce((sum, [count, , ms]) => sum + count * ms, 0);
      expect(resetTimeIn(recase(`${before}${words} ${said}.`), at)).toBe(at + wait);
    }),
  );
});

test('a clock time with a zone is the next moment at which clocks there show it', () => {
  const zones = ['UTC', 'Asia/Shanghai', 'Asia/Kolkata', 'Pacific/Honolulu', 'America/New_York', 'Europe/Berlin'];
  const clocks = zones.map((timeZone) => [timeZone, new Intl.DateTimeFormat('en', { timeZone, timeStyle: 'short' })]);
  // The clocks change between these moments and the next morning, in New York and in Berlin.
  const examples = [
    [Date.UTC(2026, 10, 1, 2), '', clocks[4], 10 * 60],
    [Date.UTC(2026, 2, 28, 22), '', clocks[5], 10 * 60],
  ];
  fc.assert(
    fc.property(now, opening, fc.constantFrom(...clocks), fc.nat(22 * 60), (at, before, [zone, clock], minutes) => {
      const shown = clock.format(at + (minutes + 1) * minute);
      const time = shown.replace(':00', '').replace(/\s/, '').toLowerCase();
      const reset = resetTimeIn(`${before}resets ${time} (${zone})`, at);
      expect(clock.format(reset)).toBe(shown);
      expect(reset - at).toSatisfy((wait) => wait > 0 && wait < day);
    }),
    { examples },
  );
});

test('any other message gives a time in the future, or none', () => {
  const pieces = [
    'resets ',
    'try again at ',
    'resets_at: ',
    '|',
    '1700000000',
    '1900000000',
    'yesterday',
    'Jan 1, 2020',
  ];
  const more = [
    '0s',
    '-5m',
    '25:61',
    'Feb 30',
    '3pm',
    ' (Mars/Base)',
    ' (UTC)',
    '9'.repeat(30),
    'd',
    ' ago',
    '\n',
    ' ',
  ];
  fc.assert(
    fc.property(now, joined(fc.constantFrom(...pieces, ...more), 6), (at, message) => {
      expect(resetTimeIn(message, at) ?? Infinity).toBeGreaterThan(at);
    }),
  );
});

test('whatever meters Codex reports, at most six are kept, each with a plain name, a percentage and an end', () => {
  const number = fc.constantFrom(undefined, 0, -1, 42.5, 299, 10_080, 1_800_000_000, 1e13, Number.MAX_VALUE);
  const window = fc.record({ usedPercent: number, windowDurationMins: number, resetsAt: number });
  const name = fc.oneof(fc.constantFrom(undefined, 'codex', 'Spark', '\x1b[2J', 'x'.repeat(99)), fc.string());
  const report = fc.record({ limitId: name, limitName: name, primary: window, secondary: window });
  const at = 1_800_000_000_000 - hour;
  let kept = 0;
  fc.assert(
    fc.property(fc.array(report, { maxLength: 30, size: 'max' }), (reports) => {
      const quotas = new Quotas({ write: async () => {} }, () => at);
      for (const each of reports) quotas.note({ provider: 'codex' }, metersOf(each));
      kept = Math.max(kept, quotas.all().length);
      for (const quota of quotas.all()) {
        const { window, used_percent, stale_at } = quotaSchema.parse(quota);
        expect([window, used_percent, Date.parse(stale_at) - at].join()).toMatch(/^[\w .-]{1,40},(100|\d\d?),\d{1,9}$/);
      }
    }),
  );
  expect(kept).toBe(6);
});
