import { jsonIn } from '../../core/typed-answers/json-in.ts';
import { stateOf } from '../../protocol/status.ts';
import { landingCodeSchema, type Candidate, type Invocation } from '../../protocol/task.ts';
import { dollars } from '../../text/dollars.ts';
import { linesChanged } from '../../text/pipeline-text.ts';
import { safeLine, safeText } from '../../text/safe-text.ts';
import type { Context } from '../context.ts';
import { table } from './table.ts';
import { errorText, warningText } from './refusal-text.ts';

/** Prints the answer or its data to stdout, unchanged unless stdout is a terminal. Everything else goes to stderr. */
export function printResult({ stdout, stderr }: Context, result: Invocation, json: boolean | undefined): void {
  if (json) return void stdout.write(`${JSON.stringify(result)}\n`);
  const { data, output = '' } = result;
  // Print the seat's own JSON text, because parsing it into `data` rounds very long numbers.
  const text = data === undefined ? output : jsonIn(output);
  const answer = stdout.isTTY ? safeText(text) : text;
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
  conflicts,
  review,
  attempts_used = 1,
  candidates,
  machine,
  invocation_id,
  warnings = [],
}: Invocation): string {
  const summary = [
    `${stateOf({ status, outcome })}, ${seconds(elapsed_ms)}`,
    attempts_used > 1 && `${attempts_used} attempts`,
    machine && `on ${machine}`,
    usage && `${usage.input_tokens} tokens in, ${usage.output_tokens} out`,
    usage?.cost_usd && `$${usage.cost_usd.toFixed(4)}`,
    session_id && `session ${safeLine(session_id)}`,
  ];
  // A failed landing's error already has its check's output.
  const showsOutput = check?.exit_code !== 0 && error?.code !== 'check_failed';
  const lines = [
    error && `${error.code}: ${errorText(error).replaceAll('\n', '\n  ')}`,
    files_changed?.length && `changed: ${files_changed.map(safeLine).join(', ')}`,
    check && `check: ${safeLine(check.command)} (exit ${check.exit_code})${showsOutput ? quoted(check.output) : ''}`,
    review && `review: ${review.verdict}${quoted(review.findings)}`,
    conflicts?.length && `conflicts: ${conflicts.map(safeLine).join(', ')}`,
    landed && `landed: on ${safeLine(landed.branch)} as ${landed.commit.slice(0, 12)}`,
    worktree && `worktree: ${safeLine(worktree.path)} (${worktreeAdvice(invocation_id, landed, error)})`,
    candidates && candidatesText(candidates, outcome !== undefined),
    ...warnings.map(warningText),
    summary.filter(Boolean).join(' · '),
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

function worktreeAdvice(id: string, landed: Invocation['landed'], error: Invocation['error']): string {
  if (landed) return '`seatmux prune` removes it';
  return `seatmux diff ${id}${landingCodeSchema.safeParse(error?.code).success ? `, or seatmux land ${id} to try again` : ''}`;
}

/** A reviewer's or a check's text is indented, so that none of its lines can be mistaken for seatmux's own. */
function quoted(foreign: string): string {
  const text = safeText(foreign).trim();
  return text && `\n${text.replace(/^/gm, '  ')}`;
}

function candidatesText(candidates: Candidate[], isOver: boolean): string {
  const rows = candidates.map((candidate) => {
    const { invocation_id, provider, outcome = 'unfinished', cost_usd, elapsed_ms } = candidate;
    const cost = cost_usd === undefined ? 'unknown' : dollars(cost_usd);
    return [invocation_id, provider, outcome, linesChanged(candidate) ?? '', cost, seconds(elapsed_ms)];
  });
  const advice =
    '`seatmux wait ID` prints the answer of a candidate, `seatmux diff ID` shows its work, `seatmux keep ID` discards the others, and `seatmux land ID` lands it.';
  return (
    table([['CANDIDATE', 'PROVIDER', 'OUTCOME', 'LINES', 'COST', 'TIME'], ...rows]) + (isOver ? advice : '')
  ).trimEnd();
}
