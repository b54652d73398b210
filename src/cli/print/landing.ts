import type { Invocation } from '../../protocol/task.ts';
import { counted } from '../../text/counted.ts';
import { safeLine } from '../../text/safe-text.ts';
import type { Context } from '../context.ts';
import { errorText, warningText } from './refusal-text.ts';

/** One line on stdout says how the landing of `task` ended. The cause and the warnings go to stderr. */
export function printLanding({ stdout, stderr }: Context, task: string, result: Invocation): void {
  const { error, status, warnings = [] } = result;
  stdout.write(`${safeLine(`${task}: ${summaryOf(result)}`)}\n`);
  const lines = [
    error && status !== 'cancelled' && errorText(error).trimEnd().replace(/^/gm, '  '),
    ...warnings.map(warningText),
    // The message of any other error already ends with advice.
    error?.code === 'check_failed' &&
      `\`seatmux land ${safeLine(task)} --attempts 2\` sends this failure to the seat to fix.`,
  ];
  stderr.write(lines.map((line) => (line ? `${line}\n` : '')).join(''));
}

function summaryOf({ status, outcome, landed, error, files_changed }: Invocation): string {
  if (landed) {
    const files = files_changed ? `${counted(files_changed.length, 'file')}, ` : '';
    const check = outcome === 'passed' ? 'check passed' : 'unchecked';
    return `landed on ${landed.branch} as ${landed.commit.slice(0, 12)} (${files}${check})`;
  }
  if (status === 'succeeded') return 'nothing to land';
  return `not landed (${status === 'failed' && error ? error.code : status})`;
}
