// Exports a task or a meeting. Text from a seat or a boss is never read as Markdown: it is escaped, or put in a code
// block.
import { absenceLine, changeLines, type Minutes } from '../protocol/meeting.ts';
import type { TaskDetails } from '../protocol/history.ts';
import { stateOf } from '../protocol/status.ts';
import { onMachine } from './on-machine.ts';
import { linesChanged, providersOf } from './pipeline-text.ts';
import { safeLine, safeText } from './safe-text.ts';
import { eventText } from './event-text.ts';
import { headingOf } from './entry-heading.ts';

export type ExportFormat = 'markdown' | 'json';

/** An export is meant to be shared, so pass a record whose secrets are masked. */
export function exportText(masked: TaskDetails | Minutes, format: ExportFormat): string {
  if (format === 'json') return `${JSON.stringify(masked)}\n`;
  return 'messages' in masked ? minutesMarkdown(masked) : taskMarkdown(masked);
}

function inline(text: string): string {
  return safeLine(text).replace(/[\\`*_[\]<>&|#~!$]/g, '\\$&');
}

function block(text: string): string {
  const safe = safeText(text).trimEnd();
  const longest = [...safe.matchAll(/`+/g)].reduce((most, [run]) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${safe}\n${fence}`;
}

const document = (parts: (string | false | undefined)[]): string => `${parts.filter(Boolean).join('\n\n')}\n`;

function minutesMarkdown({ title, seats, rounds, messages }: Minutes): string {
  const members = seats.map(
    ({ id, provider, machine, model, role }) =>
      `- ${inline(`${id}: ${[onMachine(provider, { machine }), model, role].filter(Boolean).join(', ')}`)}`,
  );
  const body = messages.flatMap((message, index) => {
    const round = rounds.find((each) => each.round === message.round);
    const opens = round && message.round !== messages[index - 1]?.round;
    const absence = opens && absenceLine(round);
    return [
      opens && `## Round ${round.round} (${round.order}, ${round.status})`,
      absence && `**${inline(absence)}**`,
      `### ${inline(headingOf(message))}`,
      block(message.output),
    ];
  });
  const changes = rounds.flatMap(changeLines).map((line) => `- ${inline(line)}`);
  return document([
    `# ${inline(title)}`,
    members.join('\n'),
    ...body,
    changes.length > 0 && '## Files',
    changes.join('\n'),
  ]);
}

function taskMarkdown({ title, prompt, invocation, transcript }: TaskDetails): string {
  const { model, outcome, cwd, error, output, files_changed = [], check, warnings = [] } = invocation;
  const { review, attempts_used = 1, landed, conflicts = [], candidates = [] } = invocation;
  const state = stateOf(invocation);
  const facts = {
    Provider: [onMachine(providersOf(invocation), invocation), model].filter(Boolean).join(', '),
    [outcome ? 'Outcome' : 'Status']: error ? `${state}: ${error.message}` : state,
    Folder: cwd,
    Changed: files_changed.join(', '),
    Check: check && `${check.command} (exit ${check.exit_code})`,
    Review: review?.verdict,
    Attempts: attempts_used > 1 && String(attempts_used),
    Landed: landed && `on ${landed.branch} as ${landed.commit}`,
    Conflicts: conflicts.join(', '),
    Warnings: warnings.join(' '),
  };
  const list = Object.entries(facts).flatMap(([name, value]) => (value ? `- ${name}: ${inline(value)}` : []));
  const entrants = candidates.map((each) =>
    [each.invocation_id, each.provider, each.outcome, linesChanged(each)].filter(Boolean).join(' '),
  );
  const sections = {
    Brief: prompt,
    Answer: output,
    Findings: review?.findings,
    Candidates: entrants.join('\n'),
    Transcript: transcript.map(eventText).join(''),
  };
  const body = Object.entries(sections).flatMap(([name, text]) => (text ? [`## ${name}`, block(text)] : []));
  return document([`# ${inline(title)}`, list.join('\n'), ...body]);
}
