// Which entries of an inbox are questions. Departments write them by hand, so any field may be missing.
import { createHash } from 'node:crypto';
import { fieldOf, type FieldName, type InboxEntry } from './inbox.ts';
import { linesOf, withoutComments } from './markdown.ts';
import { bare, splitLabel } from './spelling.ts';

export interface QuestionEntry {
  /** The id that `ask` takes. It stays the same when the entry moves within its inbox. */
  id: string;
  title: string;
  line: number;
  text: string;
  /** The sender, as typed. */
  from?: string;
  /** The entry has a Question field. Without one, it counts as a question only because seatmux did not write it. */
  isExplicit: boolean;
  /** The entry was written by `ask`. */
  isRouted: boolean;
}

type Fields = Partial<Record<FieldName, string>>;

export const questionPrefix = 'question-';

/** Undefined for an entry that is done, for a report, and for the work that seatmux gives a department. */
export function questionIn(entry: InboxEntry, department: string): QuestionEntry | undefined {
  const { title, line, kind, isDone, node } = entry;
  if (isDone) return undefined;
  const { fields, prose } = contentOf(entry);
  const { from = senderIn(title), question, brief } = fields;
  if ((kind === 'report' && !question) || isWork(fields, prose)) return undefined;
  const text = question || brief || `${title}\n${prose}`.trim();
  const routed = node?.startsWith(questionPrefix) ? node : undefined;
  const id = routed ?? questionPrefix + digestOf(department, title, from ?? '', text);
  return { id, title, line, text, from: from && bare(from), isExplicit: Boolean(question), isRouted: Boolean(routed) };
}

export const digestOf = (...texts: string[]): string =>
  createHash('sha1').update(JSON.stringify(texts)).digest('hex').slice(0, 10);

/**
 * Recognises the entries that seatmux writes: an assignment, a report that was sent back, or a retired department's
 * work. None of them has a From field.
 */
function isWork(fields: Fields, prose: string): boolean {
  if ('from' in fields) return false;
  if ('node' in fields) return 'purpose' in fields || 'report' in fields;
  return Object.keys(fields).join() === 'read_first' && !prose;
}

/** agent-team names the sender in the heading, with dots between its parts. */
function senderIn(title: string): string | undefined {
  return title
    .split('\u00b7')
    .map(fieldIn)
    .find((field) => field?.[0] === 'from')?.[1];
}

/** A field continues over indented and quoted lines. */
function contentOf({ text }: InboxEntry): { fields: Fields; prose: string } {
  const fields: Fields = {};
  let prose = '';
  let open: FieldName | undefined;
  for (const line of linesOf(withoutComments(text)).slice(1)) {
    const isContinued = /^(\s{2}|\t|>|\s*$)/.test(line);
    const [name, rest] = (isContinued && open ? undefined : fieldIn(line.replace(/^\s*[-*+]\s/, ''))) ?? [];
    if (name) fields[(open = name)] = rest;
    else if (isContinued && open) fields[open] = `${fields[open]}\n${line.replace(/^\s*>?/, '').trim()}`.trim();
    else [prose, open] = [prose + line, undefined];
  }
  return { fields, prose: prose.trim() };
}

function fieldIn(line: string): [FieldName, string] | undefined {
  const { label = '', rest = '' } = splitLabel(line) ?? {};
  const name = fieldOf(label);
  return name && [name, rest];
}
