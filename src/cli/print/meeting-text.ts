import { absenceLine, type Minutes, type Round } from '../../protocol/meeting.ts';
import { headingOf } from '../../text/entry-heading.ts';
import { safeLine, safeText } from '../../text/safe-text.ts';

/** A member's words are indented, so that they cannot pass for a heading. */
function section(heading: string, text: string): string {
  return `${safeLine(heading)}\n${safeText(text)
    .trimEnd()
    .replace(/^(?=.)/gm, '  ')}\n\n`;
}

export function roundText(round: Round): string {
  const absence = absenceLine(round);
  const answers = round.seats.map(({ seat_id, status, output }) =>
    output === undefined
      ? ''
      : section(
          `== round ${round.round} · ${seat_id}${status === 'succeeded' ? '' : ` (${status.replace('_', ' ')})`}`,
          output,
        ),
  );
  return (absence ? `${safeLine(absence)}\n\n` : '') + answers.join('');
}

export function minutesText({ rounds, messages }: Minutes): string {
  const absences = rounds.flatMap((round) => absenceLine(round) ?? []).map((line) => `${safeLine(line)}\n\n`);
  return [
    ...absences,
    ...messages.map((message) => section(`== round ${message.round} · ${headingOf(message)}`, message.output)),
  ].join('');
}
