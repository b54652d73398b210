import type { PlanStep, TranscriptEvent } from '../protocol/transcript.ts';
import { authorNames } from './authors.ts';
import { safeLine, safeText } from './safe-text.ts';

const outputLines = 5;
const stepMarks = { done: '[x]', current: '[>]', pending: '[ ]' };
const decided = { allow: 'allowed', deny: 'denied', answer: 'answered', withdrawn: 'withdrawn' };
const deciders = { ...authorNames, supervisor: 'seatmux' };

function indented(text: string, prefix: string): string {
  const safe = safeText(text).trimEnd();
  return safe && `${safe.replace(/^/gm, prefix)}\n`;
}

function stepLine({ state, text }: PlanStep): string {
  return `  ${stepMarks[state]} ${safeLine(text)}\n`;
}

/** An event as whole lines of plain text. The seat's own words are indented, and ours are not. */
export function eventText(event: TranscriptEvent): string {
  switch (event.type) {
    case 'text':
      return indented(event.text, '  ');
    case 'terminal':
      return indented(event.text, '  ~ ');
    case 'tool_started':
      return `● ${safeLine(`${event.name} ${event.summary}`)}\n`;
    case 'tool_finished': {
      const lines = event.output.trimEnd().split('\n');
      const more = lines.length > outputLines ? [`… ${lines.length - outputLines} more lines`] : [];
      const failure = event.ok ? '' : `✗ ${event.exit_code === undefined ? 'failed' : `exit ${event.exit_code}`}\n`;
      return indented([...lines.slice(0, outputLines), ...more].join('\n'), '  │ ') + failure;
    }
    case 'decision': {
      const why = event.rule ?? event.reason;
      return `${safeLine(`${decided[event.decision]} by ${deciders[event.by]}: ${event.summary}${why ? ` (${why})` : ''}`)}\n`;
    }
    case 'steer':
      return `A message from ${authorNames[event.by]}:\n${indented(event.text, '  > ')}`;
    case 'notice':
      return `${safeLine(event.text)}\n`;
    case 'plan':
      return event.steps.length > 0 ? `Plan:\n${event.steps.map(stepLine).join('')}` : '';
    case 'context':
    case 'brief':
    case 'thinking':
    case 'ended':
      return '';
  }
}
