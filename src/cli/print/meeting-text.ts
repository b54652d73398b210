import { absenceLine, changeLines, type Minutes, type Round } from '../../protocol/meeting.ts';
import { fellShort } from '../../protocol/status.ts';
import { headingOf } from '../../text/entry-heading.ts';
import { safeLine, safeText } from '../../text/safe-text.ts';

/** A member's text is indented, so that it cannot be mistaken for a heading. */
function section(heading: string, text: string): string {
  return `${safeLine(heading)}\n${safeText(text)
    .trimEnd()
    .replace(/^(?=.)/gm, '  ')}\n\n`;
}

const paragraph = (line: string): string => `${safeLine(line)}\n\n`;

export function roundText(round: Round): string {
  const absence = absenceLine(round);
  const answers = round.seats.map(({ seat_id, status, outcome, output }) => {
    const notes = [status !== 'succeeded' && status.replace('_', ' '), fellShort(outcome) && outcome].filter(Boolean);
    const heading = `== round ${round.round} · ${seat_id}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
    return output === undefined ? '' : section(heading, output);
  });
  return [...(absence ? [paragraph(absence)] : []), ...answers, ...changeLines(round).map(paragraph)].join('');
}

export function minutesText({ rounds, messages }: Minutes): string {
  const absences = rounds.flatMap((round) => absenceLine(round) ?? []).map(paragraph);
  return [
    ...absences,
    ...messages.map((message) => section(`== round ${message.round} · ${headingOf(message)}`, message.output)),
    ...rounds.flatMap(changeLines).map(paragraph),
  ].join('');
}
