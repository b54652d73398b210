import type { ReactElement } from 'react';
import type { Palette } from '../../render/palette.ts';
import { label, spread } from '../../render/rows.ts';
import type { Look } from '../../render/wording.ts';
import { widthOf } from '../../text/width.ts';
import type { Hint } from '../input/key-table.ts';
import type { Size } from '../layout.ts';
import { Rows } from './rows.tsx';

interface FooterProps {
  size: Size;
  palette: Palette;
  hints: Hint[];
  note?: Look;
  /** Where the person is, such as the page of panes. */
  place?: string;
}

/** These hints come last, and are the last to be dropped. */
const alwaysHinted = ['room.help', 'room.detach'];
/** With fewer free columns, the palette's hint would crowd out the view's own hints. */
const columnsForPalette = 70;

interface Fitted {
  hints: Hint[];
  gap: string;
}

export function Footer(props: FooterProps): ReactElement {
  const { size, palette } = props;
  const columns = size.columns - 2;
  const { left, right } = layOut(props);
  const row = spread(drawn(left, palette), right, columns);
  return <Rows area={{ left: 1, top: size.rows - 1, width: columns, height: 1 }} rows={[row]} />;
}

/** The action whose hint is in this column of the terminal, and which of its keys is written there, if any. */
export function hintAt(props: FooterProps, column: number): { name?: string; written: string } | undefined {
  const { hints, gap } = layOut(props).left;
  let at = column - 1;
  for (const hint of hints) {
    if (at < 0) break;
    if (at < widthOfHint(hint)) {
      const key = [...hint.key.matchAll(/[←-↓]|\S+/g)].find(({ 0: word, index }) => at < index + word.length);
      return { name: hint.name, written: key?.[0] ?? '' };
    }
    at -= widthOfHint(hint) + gap.length;
  }
  return undefined;
}

function layOut({ size, palette, hints, note, place = '' }: FooterProps): { left: Fitted; right: string } {
  const columns = size.columns - 2;
  const said = note ? palette[note.tone](label(`${note.glyph} ${note.word}`, columns - widthOf(place) - 2)) : '';
  const right = [said, palette.accent(place)].filter(Boolean).join('  ');
  const free = columns - (right ? widthOf(right) + 2 : 0);
  const kept = hints.filter(
    ({ name = '' }) => alwaysHinted.includes(name) || (name === 'room.palette' && free >= columnsForPalette),
  );
  return { left: fitted(hints, free, kept.length), right };
}

export function hintRow(hints: Hint[], columns: number, palette: Palette): string {
  return drawn(fitted(hints, columns, 0), palette);
}

function drawn({ hints, gap }: Fitted, palette: Palette): string {
  return hints.map(({ key, label }) => `${palette.strong(key)} ${palette.quiet(label)}`).join(gap);
}

const widthOfHint = ({ key, label }: Hint): number => widthOf(`${key} ${label}`);

/** As many hints as fit. Hints are first shortened, then dropped from the end. The last `kept` are dropped last. */
function fitted(hints: Hint[], columns: number, kept: number): Fitted {
  for (const gap of ['   ', '  ']) {
    const width = hints.reduce((sum, hint) => sum + widthOfHint(hint) + gap.length, -gap.length);
    if (width <= columns || hints.length === 0) return { hints, gap };
  }
  if (hints.some(({ short }) => short)) {
    const shortened = hints.map(({ name, key, label, short = label }) => ({ name, key, label: short }));
    return fitted(shortened, columns, kept);
  }
  return fitted(hints.toSpliced(Math.max(0, hints.length - 1 - kept), 1), columns, kept);
}
