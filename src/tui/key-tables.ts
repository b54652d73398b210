import { usageKeys } from './actions/usage.ts';
import { threadKeys } from './adoption/thread-list.ts';
import { awayKeys } from './away/away-list.ts';
import { firstScreenKeys } from './first-screen/first-screen.tsx';
import { historyKeys } from './history/history-view.ts';
import type { KeyTable } from './input/key-table.ts';
import { textKeys } from './input/text-keys.ts';
import { meetingsKeys } from './meetings/keys.ts';
import { openedKeys, promptBoxKeys, promptKeys, questionKeys } from './prompts/keys.ts';
import { copyModeKeys, readerKeys } from './reader/reader.ts';
import { notLandedKeys } from './review/landing.ts';
import { reviewKeys } from './review/review-sheet.ts';
import { forceKeys } from './review/worktree-actions.ts';
import { roomKeys } from './room-keys.ts';
import { rosterKeys } from './roster/roster-view.ts';
import { typingKeys } from './screens/raw-input.ts';
import { listKeys, seatsKeys, workKeys, zoomKeys } from './seats/keys.ts';
import { seatKeys } from './seats/seat-keys.ts';
import { bossKeys } from './seats/with-boss.ts';
import { confirmKeys } from './sheets/confirm.ts';
import { choiceKeys, suggestionKeys } from './sheets/fields.ts';
import { formKeys } from './sheets/form.ts';
import { helpKeys } from './sheets/help.ts';
import { noticeKeys } from './sheets/notice.ts';
import { paletteKeys } from './sheets/action-palette.ts';
import { searchKeys } from './sheets/search-box.ts';
import { teamKeys } from './team/keys.ts';
import { readFirstKeys } from './team/read-first.ts';
import { pasteKeys } from './team/replies.ts';

/** Every key of the room, in the order of help and the manual. */
export const keyTables: KeyTable<never>[] = [
  roomKeys,
  promptKeys,
  questionKeys,
  openedKeys,
  promptBoxKeys,
  firstScreenKeys,
  seatsKeys,
  zoomKeys,
  workKeys,
  listKeys,
  seatKeys,
  usageKeys,
  threadKeys,
  reviewKeys,
  notLandedKeys,
  forceKeys,
  readerKeys,
  copyModeKeys,
  bossKeys,
  typingKeys,
  meetingsKeys,
  teamKeys,
  readFirstKeys,
  pasteKeys,
  historyKeys,
  rosterKeys,
  awayKeys,
  formKeys,
  choiceKeys,
  suggestionKeys,
  confirmKeys,
  noticeKeys,
  paletteKeys,
  searchKeys,
  textKeys,
  helpKeys,
];
