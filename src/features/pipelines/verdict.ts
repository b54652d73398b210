import { parseClosingLines } from '../../core/tasks/closing-lines.ts';
import type { Review } from '../../protocol/task.ts';
import { abridged } from '../../text/bytes.ts';
import { readVerdict, verdictGivenIn } from '../../text/verdict.ts';

const findingsLength = 4000;

/** A model may add the closing lines from habit, or from its project's instructions. */
const closingLine = /^[ \t#*_`•-]{0,12}(?:status|not covered|完成状态|未覆盖)[*_` ]{0,6}[:：]/i;

/**
 * Reads a reviewer's verdict. It is clear only if the answer ends with the verdict alone, no other line states the
 * opposite, and a pass does not come with a closing status of "partial" or "not done".
 */
export function readReview(answer: string, message_id: string): Review {
  const lines = answer.split(/\r\n?|[\n\u2028\u2029]/);
  const verdicts = lines.map((line) => readVerdict(verdictGivenIn(line) ?? ''));
  const last = lines.findLastIndex((line) => line.trim() !== '' && !closingLine.test(line));
  const { value, remark } = verdicts[last] ?? {};
  const isUnfinished = ['partial', 'not_done'].includes(parseClosingLines(answer).status);
  const isClear =
    remark === '' && verdicts.every((other) => !other || other.value === value) && !(value === 'pass' && isUnfinished);
  const findings = abridged((isClear ? lines.slice(0, last).join('\n') : answer).trim(), findingsLength);
  return { verdict: (isClear && value) || 'unclear', findings, message_id };
}
