import type { Language } from '../../text/preamble.ts';
import { translator, type Translate } from '../../text/words.ts';
import { partTitles, type PartName } from './files/part-names.ts';

/** What departments and cards are told, in the team's own language. */
export interface Words {
  t: Translate;
  title: (part: PartName) => string;
}

export function wordsIn(language: Language): Words {
  return { t: translator(language), title: (part) => partTitles[language][part] };
}
