import { Refusal } from '../protocol/refusal.ts';

const listing = 'Look it up with `list`, or `seatmux ls`.';
const whereToLook = {
  task: listing,
  meeting: listing,
  'task or meeting': listing,
  'thread or task': listing,
  prompt: 'Open prompts are listed by `wait`, and by `seatmux prompts`.',
  workspace: '`handover` with no arguments lists them, as does `seatmux handover`.',
};

/** An id may be cut to any prefix that only one thing has. */
export function uniqueMatch<Match>(matches: Match[], what: keyof typeof whereToLook, prefix: string): Match {
  const [match, another] = matches;
  if (match === undefined)
    throw new Refusal('not_found', `No ${what} has the id ${JSON.stringify(prefix)}.`, { next: whereToLook[what] });
  if (another !== undefined) {
    throw new Refusal('ambiguous_id', `More than one ${what} begins with ${JSON.stringify(prefix)}.`, {
      next: 'Give more of the id.',
    });
  }
  return match;
}
