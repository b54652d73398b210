import { stateOf } from '../../protocol/status.ts';
import type { Invocation } from '../../protocol/task.ts';
import { safeLine, safeText } from '../../text/safe-text.ts';
import type { Context } from '../context.ts';

/** The answer goes to stdout, exactly as it is unless that is a terminal. All else goes to stderr. */
export function printResult({ stdout, stderr }: Context, result: Invocation, json: boolean | undefined): void {
  if (json) return void stdout.write(`${JSON.stringify(result)}\n`);
  const answer = stdout.isTTY ? safeText(result.output ?? '') : (result.output ?? '');
  stdout.write(answer === '' || answer.endsWith('\n') ? answer : `${answer}\n`);
  stderr.write(resultNotes(result));
}

export function resultNotes({
  status,
  outcome,
  elapsed_ms,
  usage,
  session_id,
  error,
  files_changed,
  check,
  worktree,
  landed,
  machine,
  invocation_id,
  warnings = [],
}: Invocation): string {
  const summary = [
    `${stateOf({ status, outcome })}, ${(elapsed_ms / 1000).toFixed(1)} s`,
    machine && `on ${machine}`,
    usage && `${usage.input_tokens} tokens in, ${usage.output_tokens} out`,
    usage?.cost_usd && `$${usage.cost_usd.toFixed(4)}`,
    session_id && `session ${safeLine(session_id)}`,
  ];
  const lines = [
    error && `${error.code}: ${safeText(error.message).replaceAll('\n', '\n  ')}`,
    files_changed?.length && `changed: ${files_changed.map(safeLine).join(', ')}`,
    check && `check: ${safeLine(check.command)} (exit ${check.exit_code})`,
    landed && `landed: on ${safeLine(landed.branch)} as ${landed.commit.slice(0, 12)}`,
    worktree && `worktree: ${safeLine(worktree.path)} (seatmux diff ${invocation_id})`,
    ...warnings.map((warning) => `warning: ${safeLine(warning)}`),
    summary.filter(Boolean).join(' · '),
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}
