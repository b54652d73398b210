import { actionsKeyTables } from './actions/keys.ts';
import { reviewKeyTables } from './review/keys.ts';
import { readerKeyTables } from './reader/keys.ts';
import { screensKeyTables } from './screens/keys.ts';
import { meetingsKeyTables } from './meetings/keys.ts';
import { historyKeyTables } from './history/keys.ts';
import { rosterKeyTables } from './roster/keys.ts';
import { awayKeys } from './away/away-list.tsx';
import { helpKeys } from './help/keys.ts';
import type { KeyTable } from './input/key-table.ts';
import { textKeys } from './input/text-keys.ts';
import { openedKeys, promptBoxKeys, promptKeys, questionKeys } from './prompts/keys.ts';
import { roomKeys } from './room-keys.ts';
import { seatsKeys, zoomKeys } from './seats/keys.ts';
import { confirmKeys } from './sheets/confirm.tsx';
import { choiceKeys, suggestionKeys } from './sheets/fields.ts';
import { formKeys } from './sheets/form.tsx';
import { noticeKeys } from './sheets/notice.tsx';
import { searchKeys } from './sheets/search-box.ts';
import { teamKeyTables } from './team/keys.ts';
import { tmuxKeys } from './tmux-keys.ts';

/** Every key of the room, in the order of help and the manual. */
export const keyTables: KeyTable<never>[] = [
  roomKeys,
  promptKeys,
  questionKeys,
  openedKeys,
  promptBoxKeys,
  seatsKeys,
  zoomKeys,
  ...actionsKeyTables,
  ...reviewKeyTables,
  ...readerKeyTables,
  ...screensKeyTables,
  tmuxKeys,
  ...meetingsKeyTables,
  ...teamKeyTables,
  ...historyKeyTables,
  ...rosterKeyTables,
  awayKeys,
  formKeys,
  choiceKeys,
  suggestionKeys,
  confirmKeys,
  noticeKeys,
  searchKeys,
  textKeys,
  helpKeys,
];
