import type { Completion } from '../../protocol/task.ts';
import { abridged } from '../../text/bytes.ts';

const lookBackLength = 20_000;
const notCoveredLength = 1000;

// Markdown may precede a label (emphasis, a heading, a quote or a bullet), and emphasis may surround its colon.
const lead = String.raw`^(?:[ \t>#*_\x60+•-]|\d{1,2}[.)]){0,12}`;
const colon = String.raw`[*_\x60 ]{0,6}[:\uFF1A][*_\x60 \t]{0,8}`;
const notCoveredLabel = '(?:not[ _-]covered|未覆盖)';
const done = '(?:done|completed?)';
// A status followed by "|" or "/" only lists the choices, and does not count unless "Not covered" comes next.
const statusLine = new RegExp(
  String.raw`${lead}(?:status|完成状态)${colon}(?:[✅⚠❌]\uFE0F? ?)?(${done}|partial(?:ly ${done})?|not[ _-]${done}|部分完成|部分|已完成|完成|未做|未完成)(?![a-z])(?![*_\x60 ]{0,6}[|/](?![*_ ]{0,6}${notCoveredLabel}))`,
  'gim',
);
const notCoveredLine = new RegExp(
  String.raw`(?:${lead}|(?:[.;|,。/·–—\uFF0C\uFF1B]| -) ?[*_]{0,3})${notCoveredLabel}${colon}`,
  'gim',
);
const nothing = /^(none|nothing|n\/a|-|—|无|没有)?[.。]?$/i;

/** Parses the "Status" and "Not covered" lines that a seat is told to end with. The last pair counts. */
export function parseClosingLines(answer: string): Completion {
  const end = answer.slice(-lookBackLength).replaceAll('\r\n', '\n');
  const statuses = [...end.matchAll(statusLine)];
  const last = statuses.at(-1);
  if (!last) return { status: 'missing' };

  const labels = [...end.matchAll(notCoveredLine)];
  const after = labels.findLast((label) => label.index > last.index);
  // Some models put "Not covered" before the status. Do not mistake an earlier pair's line for that.
  const before = statuses.length === 1 || labels.length >= statuses.length ? labels.at(-1) : undefined;
  const label = after ?? before;
  const text = label ? end.slice(label.index + label[0].length, after ? undefined : last.index) : '';
  const notCovered = text
    .trim()
    .replace(/\n?```$/, '')
    .replace(/(?<![*_])[*_]{1,3}$/, '')
    .trim();
  return {
    status: statusOf(last[1] ?? ''),
    ...(nothing.test(notCovered) ? {} : { not_covered: abridged(notCovered, notCoveredLength) }),
  };
}

function statusOf(word: string): Completion['status'] {
  if (/^(not|未)/i.test(word)) return 'not_done';
  return /^(partial|部分)/i.test(word) ? 'partial' : 'done';
}

export function completionWarnings({ status, not_covered }: Completion): string[] {
  if (status === 'done' || status === 'missing' || not_covered) return [];
  return [`The seat reports "${status.replace('_', ' ')}" but names nothing under "Not covered". Ask it what is left.`];
}
