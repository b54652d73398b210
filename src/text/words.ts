// The control room's translations. A phrase's key is its English text, and it compiles only if it has a Chinese text.
import type { Language } from './preamble.ts';
import { adoption } from './zh/adoption.ts';
import { commands } from './zh/commands.ts';
import { firstScreen } from './zh/first-screen.ts';
import { historyLoss } from './zh/history-loss.ts';
import { history } from './zh/history.ts';
import { meetings } from './zh/meetings.ts';
import { panes } from './zh/panes.ts';
import { pipelines } from './zh/pipelines.ts';
import { prompts } from './zh/prompts.ts';
import { review } from './zh/review.ts';
import { room } from './zh/room.ts';
import { roster } from './zh/roster.ts';
import { screens } from './zh/screens.ts';
import { seats } from './zh/seats.ts';
import { teamFiles } from './zh/team-files.ts';
import { teamRelease } from './zh/team-release.ts';
import { teamSeats } from './zh/team-seats.ts';
import { teamView } from './zh/team-view.ts';
import { teams } from './zh/teams.ts';
import { worklist } from './zh/worklist.ts';

/** The tables are not merged into one, because that would slow every command's start. */
export const chineseTables = [
  room,
  prompts,
  seats,
  worklist,
  panes,
  pipelines,
  review,
  screens,
  meetings,
  teams,
  teamFiles,
  teamRelease,
  teamSeats,
  teamView,
  history,
  historyLoss,
  roster,
  firstScreen,
  commands,
  adoption,
] as const;

type KeysOf<Table> = Table extends object ? keyof Table : never;
export type Phrase = KeysOf<(typeof chineseTables)[number]>;

function inChinese(text: string): string | undefined {
  const tables: readonly Record<string, string>[] = chineseTables;
  return tables.find((table) => Object.hasOwn(table, text))?.[text];
}

export function isPhrase(text: string): text is Phrase {
  return inChinese(text) !== undefined;
}

let spoken: Language = 'en';

/** Sets the language of the whole process, which serves only one person. */
export function speak(language: Language): void {
  spoken = language;
}

/** Fills each `{name}` from `values`. In a phrase written `one|many`, `values.count` selects the form. */
export type Translate = (phrase: Phrase, values?: Record<string, string | number>) => string;

export function translator(language: Language): Translate {
  return (phrase, values = {}) => {
    const [one = '', many = one] = (language === 'zh' ? inChinese(phrase)! : phrase).split('|');
    return (values.count === 1 ? one : many).replace(/\{(\w+)\}/g, (hole, name: string) =>
      String(values[name] ?? hole),
    );
  };
}

export const t: Translate = (phrase, values) => translator(spoken)(phrase, values);
