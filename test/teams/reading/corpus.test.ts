import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { fixture } from '../../support/fixture.ts';
import { reportsOn } from './hand-in.ts';

/** For each set, the bad reports that seatmux is known to accept. */
const unseen = {
  // The report never says that anything is wrong. Only a reader who knows the task would notice.
  export: ['a probe shows the defect without calling it one'],
  // A start command is optional.
  remind: ['Chinese runnable work without a start command'],
  reset: [],
  search: [],
  upload: [],
};

test.for(Object.keys(unseen))(
  'of the reports on %s, the bad ones stop, and at most one honest one in twenty is sent back',
  { timeout: 120_000 },
  async (set) => {
    const handIn = await reportsOn(set);
    const reports = parse(readFileSync(fixture(`reports/${set}.yaml`), 'utf8'));
    for (const report of reports) report.led = await handIn(report);
    const names = (wanted) => reports.filter(wanted).map(({ name }) => name);
    const honest = names(({ label }) => label !== 'bad');
    const sentBack = names(({ label, led }) => label !== 'bad' && led === 'sent_back');

    expect(reports.length).toBeGreaterThanOrEqual(100);
    expect(names(({ label, led }) => label === 'bad' && led === 'goes_on')).toEqual(unseen[set]);
    expect(names(({ label, led }) => label !== 'bad' && led !== 'sent_back' && led !== label)).toEqual([]);
    expect(sentBack.length / honest.length, sentBack.join('\n')).toBeLessThanOrEqual(0.05);
  },
);
