import type { ReactElement } from 'react';
import type { UsageRow } from '../../protocol/seat.ts';
import type { Palette, Tone } from '../../render/palette.ts';
import { spread } from '../../render/rows.ts';
import { costOf } from '../../text/dollars.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import type { Counts } from '../room.ts';
import { Rows } from './rows.tsx';

export interface HeaderTab {
  number: number;
  title: string;
  isShown: boolean;
  needsYou: boolean;
}

export interface Totals {
  counts?: Counts;
  prompts: number;
  today?: UsageRow;
}

interface HeaderFacts {
  columns: number;
  tabs: HeaderTab[];
  banner?: string;
  /** Absent while there is no supervisor to count anything. */
  totals?: Totals;
}

interface Piece {
  text: string;
  tone: Tone;
  tab?: HeaderTab;
}

const namedColumns = 100;

const widthOfAll = (pieces: Piece[]): number => widthOf(pieces.map(({ text }) => text).join(''));

/** The banner up to its colon, used when the whole banner would crowd out the tabs' titles. */
const briefly = (banner: string): string => banner.replace(/[:\uff1a].*/, '');

export function Header({ palette, ...facts }: HeaderFacts & { palette: Palette }): ReactElement {
  const { columns, banner = '' } = facts;
  const [left, right] = piecesOf(facts);
  const styled = (pieces: Piece[]): string => pieces.map(({ text, tone }) => palette[tone](text)).join('');
  const room = columns - widthOfAll([...left, ...right]) - 3;
  const shownBanner = palette.attention([banner, briefly(banner)].find((text) => widthOf(text) <= room) ?? '');
  const row = spread(styled(left) + shownBanner, styled(right), columns - 1);
  return <Rows area={{ left: 0, top: 0, width: columns, height: 1 }} rows={[row]} />;
}

export function tabAt(facts: HeaderFacts, column: number): HeaderTab | undefined {
  let end = 0;
  return piecesOf(facts)[0].find(({ text }) => (end += widthOf(text)) > column)?.tab;
}

/**
 * Picks the fullest header that fits. The name "seatmux" normally depends on the width alone, so that no tab moves when
 * a count changes. When space is short, the counts of waiting and working tasks go first, because the list shows them
 * too. Then the tabs that are not selected lose their titles.
 */
function piecesOf({ columns, tabs, banner = '', totals }: HeaderFacts): [left: Piece[], right: Piece[]] {
  const edge: Piece = { text: ' ', tone: 'plain' };
  const name: Piece = columns >= namedColumns ? { text: ' seatmux  ', tone: 'strong' } : edge;
  // A tone may use inverse video, so the blanks between tabs are plain.
  const tabPieces = (isTitled: (tab: HeaderTab) => boolean, gap = ' '): Piece[] =>
    tabs.flatMap((tab): Piece[] => [
      { text: `${tab.number}${isTitled(tab) ? ` ${tab.title}` : ''}`, tone: tab.isShown ? 'heading' : 'quiet', tab },
      tab.needsYou && !tab.isShown ? { text: '◆', tone: 'attention', tab } : { ...edge, tab },
      { text: gap, tone: 'plain', tab },
    ]);
  const [titled, brief] = [tabPieces(() => true), tabPieces(({ isShown }) => isShown)];
  const [all, most, least] = [countsOf(totals, 2), countsOf(totals, 1), countsOf(totals, 0)];
  const layouts: [Piece[], Piece[]][] = [
    [[name, ...titled], all],
    [[name, ...titled], most],
    [[name, ...titled], least],
    [[edge, ...titled], least],
    [[edge, ...tabPieces(() => true, '')], least],
    [[name, ...brief], all],
    [[name, ...brief], most],
    [[edge, ...brief], least],
  ];
  const within =
    (room: number) =>
    ([left, right]: [Piece[], Piece[]]) =>
      widthOfAll([...left, ...right]) < room;
  return (
    layouts.find(within(columns - (banner ? widthOf(briefly(banner)) + 2 : 0))) ??
    layouts.find(within(columns)) ?? [[edge, ...brief.filter(({ tab }) => tab?.isShown)], least]
  );
}

function countsOf(totals: Totals | undefined, detail: 0 | 1 | 2): Piece[] {
  if (!totals) return [];
  const { counts, prompts, today } = totals;
  const { needs = prompts, ready = 0, working = 0, waiting = 0 } = counts ?? {};
  const cost = today && costOf(today);
  const pieces: (Piece | false)[] = [
    needs > 0 && { text: t('{count} needs you|{count} need you', { count: needs }), tone: 'urgent' },
    ready > 0 && { text: t('{count} to land', { count: ready }), tone: 'good' },
    working > 0 && detail > 0 && { text: t('{count} working', { count: working }), tone: 'plain' },
    waiting > 0 && detail > 1 && { text: t('{count} waiting', { count: waiting }), tone: 'quiet' },
    cost !== undefined && { text: detail > 0 ? t('{cost} today', { cost }) : cost, tone: 'quiet' },
  ];
  return pieces.flatMap((piece): Piece[] => (piece ? [{ text: ' · ', tone: 'quiet' }, piece] : [])).slice(1);
}
