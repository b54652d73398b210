// A diff to read outside the review: in a pane, or in the person's pager.
import { pagerIn, runPager } from '../../process/pager.ts';
import type { Palette } from '../../render/palette.ts';
import type { Scrollable } from '../../render/viewport.ts';
import { revealed } from '../../text/safe-text.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { changesOf, sideBySide } from './changes.ts';
import { columnsForSides, DiffRows } from './diff-rows.ts';

/** Lays out an untrusted diff as the review draws it. The diff is parsed at once, so cache the result per width. */
export function diffContent(diff: string, columns: number, palette: Palette): Scrollable {
  const parsed = changesOf(diff, []);
  const changes = columns >= columnsForSides ? sideBySide(parsed) : parsed;
  const rows = new DiffRows(changes, columns, palette);
  return { first: 0, end: changes.lines.length, rowsOf: (line) => rows.of(line) };
}

export function openInPager(room: Room, diff: string): void {
  const { env, cwd, palette } = room;
  const pager = pagerIn(cwd, env);
  const text = forPager(diff, palette.coloured && pager.wantsColour);
  if (room.lend(() => runPager(pager, text, t('Press enter to go back.'), env))) return;
  room.warn(t('The pager failed: {command}. Check GIT_PAGER, core.pager and PAGER.', { command: pager.command }));
}

/** Git's colours, and not the theme's, because a pager such as delta knows how to replace only Git's. */
const gitColours: Record<string, string> = { '+': '32', '-': '31', '@': '36', ' ': '', '\\': '' };

/** A pager passes escape sequences to the terminal, so replace any in the seat's diff with visible marks first. */
function forPager(diff: string, isColoured: boolean): string {
  const safe = diff.replace(/[^\t]+/g, revealed);
  if (!isColoured) return safe;
  let inHeading = false;
  return safe.replace(/^.+/gm, (line) => {
    inHeading = line.startsWith('diff ') || (inHeading && !line.startsWith('@@'));
    const colour = inHeading ? '1' : gitColours[line[0]!];
    return colour ? `\x1b[${colour}m${line}\x1b[m` : line;
  });
}
