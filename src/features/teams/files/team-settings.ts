import { modeOf, type Mode } from './department-table.ts';
import { fault } from './faults.ts';
import { flatValues, readFrontMatter } from './front-matter.ts';
import { sectionsOf } from './parts.ts';
import type { Source } from './project-files.ts';
import { vocabulary } from './spelling.ts';

export interface TeamSettings {
  mode: Mode;
  blindReviewAfter: number;
}

export const defaultBlindReviewAfter = 3;
const modeLabel = vocabulary({ session_mode: '会话创建模式' });

/** A folder made by agent-team states its mode above the table. The default is `manual`. */
export function readSettings(readme: Source | undefined, table: Source): TeamSettings {
  const front = readme && readFrontMatter(readme);
  const { session_mode, blind_review_after } = front ? flatValues(front) : {};
  const refuse = (key: string, cause: string): never => {
    throw fault(readme!.path, front!.lineOf(key), `${key} must be ${cause}.`);
  };
  const count = blind_review_after?.normalize('NFKC') || String(defaultBlindReviewAfter);
  return {
    mode: session_mode
      ? (modeOf(session_mode) ?? refuse('session_mode', 'auto or manual'))
      : (modeOf(sectionsOf(table.text, modeLabel)[0]?.rest ?? '') ?? 'manual'),
    blindReviewAfter: /^[1-9]\d{0,2}$/.test(count)
      ? Number(count)
      : refuse('blind_review_after', 'a whole number from 1 to 999'),
  };
}
