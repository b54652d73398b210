import type { ReactElement } from 'react';
import type { Palette, Tone } from '../../render/palette.ts';
import { spread } from '../../render/rows.ts';
import { dollars } from '../../text/dollars.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import type { Totals } from '../room-state.ts';
import { Rows } from './rows.tsx';

export interface HeaderTab {
  number: number;
  title: string;
  isShown: boolean;
  needsYou: boolean;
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

/** What follows a banner's colon gives way to the titles of the tabs. */
const briefly = (banner: string): string => banner.replace(/[:\uff1a].*/, '');

export function Header({ palette, ...facts }: HeaderFacts & { palette: Palette }): ReactElement {
  const { columns, banner = '' } = facts;
  const [left, right] = [leftOf(facts), countsOf(facts.totals)];
  const styled = (pieces: Piece[]): string => pieces.map(({ text, tone }) => palette[tone](text)).join('');
  const room = columns - widthOfAll([...left, ...right]) - 3;
  const shownBanner = palette.attention([banner, briefly(banner)].find((text) => widthOf(text) <= room) ?? '');
  const row = spread(styled(left) + shownBanner, styled(right), columns - 1);
  return <Rows area={{ left: 0, top: 0, width: columns, height: 1 }} rows={[row]} />;
}

export function tabAt(facts: HeaderFacts, column: number): HeaderTab | undefined {
  let end = 0;
  return leftOf(facts).find(({ text }) => (end += widthOf(text)) > column)?.tab;
}

/** The name goes by the width alone, so that no tab moves when a count changes. Where not all fits, the other tabs lose their titles. */
function leftOf({ columns, tabs, banner = '', totals }: HeaderFacts): Piece[] {
  const name: Piece = { text: columns >= namedColumns ? ' seatmux  ' : ' ', tone: 'strong' };
  const tabPieces = (isTitled: (tab: HeaderTab) => boolean): Piece[] =>
    tabs.flatMap((tab): Piece[] => [
      { text: `${tab.number}${isTitled(tab) ? ` ${tab.title}` : ''}`, tone: tab.isShown ? 'heading' : 'quiet', tab },
      { text: tab.needsYou && !tab.isShown ? '• ' : '  ', tone: 'urgent', tab },
    ]);
  const brief = tabPieces(({ isShown }) => isShown);
  const room = columns - widthOfAll(countsOf(totals)) - 1;
  const roomBesideBanner = room - (banner ? widthOf(briefly(banner)) + 2 : 0);
  const titled = tabPieces(() => true);
  const edge: Piece = { text: ' ', tone: 'plain' };
  const roomy = [
    [name, ...titled],
    [edge, ...titled],
    [name, ...brief],
  ].find((pieces) => widthOfAll(pieces) <= roomBesideBanner);
  return roomy ?? [edge, ...(widthOfAll([edge, ...brief]) <= room ? brief : brief.filter(({ tab }) => tab?.isShown))];
}

function countsOf(totals: Totals | undefined): Piece[] {
  if (!totals) return [];
  const { running, maxRunning: most, queued, prompts, costUsd } = totals;
  const counts: (Piece | false)[] = [
    { text: t('{running}/{most} running', { running, most }), tone: running > 0 ? 'plain' : 'quiet' },
    queued > 0 && { text: t('{count} queued', { count: queued }), tone: 'plain' },
    prompts > 0 && { text: t('{count} prompt|{count} prompts', { count: prompts }), tone: 'urgent' },
    costUsd > 0 && { text: dollars(costUsd), tone: 'quiet' },
  ];
  return counts.flatMap((count): Piece[] => (count ? [{ text: ' · ', tone: 'quiet' }, count] : [])).slice(1);
}
