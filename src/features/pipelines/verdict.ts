import type { Review } from '../../protocol/task.ts';
import { abridged } from '../../text/bytes.ts';

const findingsLength = 4000;

// Emphasis, a heading or a bullet may dress the line. A quote may not: those are somebody else's words.
const verdictLine =
  /^[ \t#*_`•-]{0,12}(?:final )?(?:verdict|结论)[*_` ]{0,6}[:：][*_` \t]{0,8}(pass|fail)(?:ed)?[*_`.。! \t]{0,8}$/i;
/** A model may add the closing lines from habit, or from its project's instructions. */
const closingLine = /^[ \t#*_`•-]{0,12}(?:status|not covered|完成状态|未覆盖)[*_` ]{0,6}[:：]/i;

/** A verdict is clear if the answer ends with it, and no other line gives the opposite one. */
export function readReview(answer: string, message_id: string): Review {
  const lines = answer.split(/\r?\n/);
  const verdicts = lines.map((line) => verdictLine.exec(line)?.[1]?.toLowerCase());
  const last = lines.findLastIndex((line) => line.trim() !== '' && !closingLine.test(line));
  const isClear = verdicts[last] !== undefined && new Set(verdicts.filter(Boolean)).size === 1;
  const findings = abridged((isClear ? lines.slice(0, last).join('\n') : answer).trim(), findingsLength);
  return { verdict: !isClear ? 'unclear' : verdicts[last] === 'pass' ? 'pass' : 'fail', findings, message_id };
}
