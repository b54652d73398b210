import { InvalidArgumentError } from 'commander';
import { secondsIn } from '../../text/amounts.ts';
import { dayOf, startOfDay } from '../../text/days.ts';
import type { Builder } from './builder.ts';
import { choiceOption } from './work-commands.ts';

export function addScriptCommands({ from }: Builder): void {
  from(() => import('../commands/usage.ts'))
    .listing('usage', 'show the total tokens and cost that the CLIs have reported')
    .option(
      '--since <time>',
      'count from this time: "today", a duration such as 12h or 7d, a date or an ISO time (default: all history)',
      parseSince,
    )
    .addOption(
      choiceOption('--by <group>', 'print one row for each provider, project or day', [
        'provider',
        'project',
        'day',
      ]).default('provider'),
    );
  from(() => import('../commands/events.ts'))
    .listing('events', 'print the events of tasks, prompts and rounds, always as JSON lines')
    .option('--since <cursor>', 'print only the events after this cursor; "now" skips all past events')
    .option('--follow', 'keep printing events as they happen');
}

/** A date, or a time with no zone, is local. */
function parseSince(text: string): number {
  if (text.toLowerCase() === 'today') return startOfDay(Date.now());
  // A span needs its unit: `7` is more likely to mean days than seconds.
  const seconds = /[a-z]$/i.test(text) ? secondsIn(text) : undefined;
  if (seconds) return Math.max(0, Math.round(Date.now() - seconds * 1000));
  const [, day, time = 'T00:00'] = /^(\d{4}-\d\d-\d\d)(T\d\d:.+)?$/.exec(text) ?? [];
  const moment = Date.parse(`${day}${time}`);
  // JavaScript reads 30 February as a day in March, so check that the date is unchanged by parsing.
  if (day && !Number.isNaN(moment) && dayOf(new Date(`${day}T12:00`)) === day) return moment;
  throw new InvalidArgumentError('Give "today", a duration such as 30m, 12h or 7d, or a date such as 2026-03-01.');
}
