import { abridged } from '../../text/bytes.ts';
import { revealed } from '../../text/safe-text.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import type { Changes, Line } from './changes.ts';

/** Identifies a line by its content, so that it can be found again after the diff has changed. */
export interface Spot extends Pick<Line, 'kind' | 'text' | 'number'> {
  path: string;
}

export interface Comment {
  spot: Spot;
  words: string;
}

const longestQuote = 300;
const drafts = new WeakMap<Room, Map<string, Set<Comment>>>();

/** A seat's unsent comments last as long as the room. */
export function commentsOn(room: Room, seatId: string): Set<Comment> {
  const bySeat = drafts.get(room) ?? new Map<string, Set<Comment>>();
  const comments = bySeat.get(seatId) ?? new Set();
  drafts.set(room, bySeat.set(seatId, comments));
  return comments;
}

/** How many comments, on all seats, would be lost if the room closed now. */
export function unsentComments(room: Room): number {
  return [...(drafts.get(room)?.values() ?? [])].reduce((count, { size }) => count + size, 0);
}

/** Only a line of code, or a whole file, takes a comment. */
export function spotOf({ kind, text, number, file }: Line): Spot | undefined {
  return file && (kind === 'file' || number !== undefined) ? { path: file.path, kind, text, number } : undefined;
}

/** The index of the line in the spot's file that has the same content, and the nearest line number. */
export function findSpot({ files, lines }: Changes, spot: Spot): number | undefined {
  let found: number | undefined;
  const distance = (index: number): number => Math.abs((lines[index]?.number ?? 0) - (spot.number ?? 0));
  for (const { first, end } of files.filter(({ path }) => path === spot.path)) {
    for (let index = first; index < end; index++) {
      const isSame = lines[index]?.kind === spot.kind && lines[index]?.text === spot.text;
      if (isSame && (found === undefined || distance(index) < distance(found))) found = index;
    }
  }
  return found;
}

export const visibleLine = (text: string): string => revealed(text.replaceAll('\t', '    ')).replaceAll('\n', '␊');

export function placeOf({ path: raw, kind, number }: Spot): string {
  const path = visibleLine(raw);
  if (number === undefined) return path;
  return kind === '-' ? t('{path}, removed line {number}', { path, number }) : `${path}:${number}`;
}

/** One message for the seat, in the order of the files. */
export function followUpOf(comments: Iterable<Comment>): string {
  const parts = [...comments]
    .sort(
      ({ spot: one }, { spot: other }) => one.path.localeCompare(other.path) || (one.number ?? 0) - (other.number ?? 0),
    )
    .map(({ spot, words }) => {
      const quote = spot.number === undefined ? [] : [`> ${visibleLine(abridged(spot.text.trim(), longestQuote))}`];
      return [placeOf(spot), ...quote, words].join('\n');
    });
  return [t("Please address these comments on your changes. Paths are from the repository's top."), ...parts].join(
    '\n\n',
  );
}
