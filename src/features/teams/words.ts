import type { Topic } from '../../protocol/team.ts';
import { topics } from '../../text/gate-text.ts';
import type { Language } from '../../text/preamble.ts';
import { translator, type Translate } from '../../text/words.ts';
import { partTitles, type PartName } from './files/part-names.ts';

/** The text for briefs, inboxes and cards, in the team's own language. */
export interface Words {
  t: Translate;
  title: (part: PartName) => string;
  /** A gate topic's name. In English that is its id. */
  topic: (topic: Topic) => string;
}

export function wordsIn(language: Language): Words {
  const t = translator(language);
  return {
    t,
    title: (part) => partTitles[language][part],
    topic: (topic) => (language === 'en' ? topic : t(topics[topic])),
  };
}
