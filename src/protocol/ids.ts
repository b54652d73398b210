import { Refusal } from './refusal.ts';

// No i, l, o or u, because people read ids off a screen and type them.
const alphabet = '0123456789abcdefghjkmnpqrstvwxyz';

export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => alphabet[byte % alphabet.length]).join('');
}

const listing = 'Look it up with `list`, or `seatmux ls`.';
const whereToLook = {
  task: listing,
  meeting: listing,
  work: listing,
  'thread or task': listing,
  prompt: 'Open prompts are listed by `wait`, and by `seatmux prompts`.',
  workspace: '`handover` with no arguments lists them, as does `seatmux handover`.',
};

/** Returns the only match for an id prefix. Throws a refusal if there is no match, or more than one. */
export function uniqueMatch<Match>(matches: Match[], what: keyof typeof whereToLook, prefix: string): Match {
  const [match, another] = matches;
  const name = what === 'work' ? 'task or meeting' : what;
  if (match === undefined)
    throw new Refusal('not_found', `No ${name} has the id ${JSON.stringify(prefix)}.`, { next: whereToLook[what] });
  if (another !== undefined) {
    throw new Refusal('ambiguous_id', `More than one ${name} begins with ${JSON.stringify(prefix)}.`, {
      next: 'Give more of the id.',
    });
  }
  return match;
}
