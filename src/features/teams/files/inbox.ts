import type { Language } from '../../../text/preamble.ts';
import type { Warn } from './faults.ts';
import { linesOf, withBlock } from './markdown.ts';
import type { Source } from './project-files.ts';
import { bare, oneLine, quoted, splitLabel, vocabulary } from './spelling.ts';
import { splitBullet, splitHeading, typedLines } from './typed-lines.ts';

type EntryKind = 'task' | 'urgent' | 'report';

const labels = {
  node: ['Node', '节点'],
  from: ['From', '来自'],
  brief: ['Brief', '任务详情'],
  purpose: ['Purpose', '目的'],
  acceptance_exit: ['Acceptance exit', '验收出口'],
  failure_paths: ['Failure paths', '必测失败路径'],
  marks: ['Marks', '标记'],
  read_first: ['Read first', '先读'],
  report_needs: ['The report needs', '报告须包含'],
  feedback: ['Feedback', '反馈'],
  report: ['Report', '报告'],
  summary: ['Summary', '摘要'],
  question: ['Question', '问题'],
  answer: ['Answer', '答复'],
  missing: ['Missing', '缺少'],
} as const;
export type FieldName = keyof typeof labels;

export interface NewEntry {
  kind: EntryKind;
  title: string;
  fields: [label: FieldName, text: string | string[]][];
}

export interface InboxEntry {
  kind: EntryKind;
  title: string;
  /** From 1. */
  line: number;
  isDone: boolean;
  node?: string;
  /** As it stands in the file, with its heading. */
  text: string;
}

export const tags: Record<Language, Record<EntryKind | 'done', string>> = {
  en: { task: 'task', urgent: 'urgent', report: 'report', done: 'done' },
  zh: { task: '待办', urgent: '紧急', report: '回报', done: '已办' },
};
const tagOf = vocabulary<EntryKind | 'done'>(tags.zh, {
  task: ['todo', '任务'],
  done: ['x', '完成', '已完成', '已处理'],
});
export const fieldOf = vocabulary<FieldName>(labels);
type Tag = EntryKind | 'done';
const bracketed =
  /^[*`]{0,2}\\?[[(\u3010\uff3b\uff08]([^\])\u3011\uff3d\uff09]{1,20})[\])\u3011\uff3d\uff09][*`]{0,2}\s*(.*)$/s;
const labelled = /^(?:\*\*)?([^\s:\uff1a]{1,20})[:\uff1a](?:\*\*)?\s*(.*)$/s;
const tagLast = /^(.*)[[\u3010\uff3b]([^[\]\u3010\u3011\uff3b\uff3d]{1,20})[\]\u3011\uff3d]$/s;
const longestTitle = 2000;

/** The tag may be `[task]`, and in a heading also `Task:`, or `[task]` at its end. */
function splitTag(text: string, isHeading: boolean): [tag: Tag | undefined, rest: string] {
  const plain = text.replace(/^(?:\d{1,3}[.)\u3001]|[\p{Extended_Pictographic}\ufe0f]{1,4})\s*/u, '');
  const [, word = '', rest = ''] = bracketed.exec(plain) ?? (isHeading ? labelled.exec(plain) : undefined) ?? [];
  if (tagOf(word)) return [tagOf(word), plain.startsWith('**') ? rest.replace(/^([^*]*)\*\*$/, '$1') : rest];
  const [, title = '', last = ''] = (isHeading && text.length < longestTitle && tagLast.exec(text)) || [];
  return tagOf(last) ? [tagOf(last), title.trim()] : [undefined, text];
}

type Opening = Pick<InboxEntry, 'kind' | 'title' | 'isDone'>;

/** A tagged heading of any level opens an entry. So does a tagged line that is not indented or quoted. */
function openingIn(line: string): Opening | undefined {
  const heading = splitHeading(line);
  if (!heading && /^[\s>]/.test(line)) return undefined;
  const text = heading?.text ?? line.replace(/^[-*+\u2022]\s+/, '').trimEnd();
  // Only a level-two heading may use the form "Report: …". In a deeper heading, that text is part of an entry.
  const [first, rest] = splitTag(text, heading?.level === 2);
  if (first !== 'done') return first && { kind: first, title: rest, isDone: false };
  const [kind, title] = splitTag(rest, heading !== undefined);
  if (kind && kind !== 'done') return { kind, title, isDone: true };
  // Outside a heading, "[x]" is a tick in a checklist.
  return heading && { kind: 'task', title, isDone: true };
}

/**
 * Skips entries in comments and code blocks, which are templates.
 * A malformed entry never throws, because every department writes to this file.
 */
export function readInbox(text: string, warn?: Warn): InboxEntry[] {
  const lines = typedLines(text);
  const entries: InboxEntry[] = [];
  let current: Omit<InboxEntry, 'text'> | undefined;
  let level = 2;
  let untagged: number | undefined;
  let hiddenAt: number | undefined;
  const close = (end?: number): void => {
    if (!current) return;
    const own = lines.slice(current.line - 1, end);
    entries.push({ ...current, text: own.map(({ typed }) => typed).join('') });
    current = undefined;
  };
  for (const { at, typed, shown, isCode, unclosedAt } of lines) {
    if (unclosedAt !== undefined && openingIn(typed)) hiddenAt ??= unclosedAt;
    if (isCode) continue;
    const heading = splitHeading(shown);
    let opening = openingIn(shown);
    if (!heading && /^[^\s>-].{0,12}##\s*[[\u3010]/.test(shown))
      warn?.(at + 1, 'This is not an entry, because there is text before its "##".');
    const tag =
      !opening && heading?.level === 2 && /^[[\u3010\uff3b]/.test(heading.text) && bracketed.exec(heading.text);
    if (tag) {
      warn?.(at + 1, 'The tag [{tag}] counts as a task. Write [task], [urgent], [report] or [done].', { tag: tag[1]! });
      opening = { kind: 'task', title: tag[0], isDone: false };
    }
    if (opening) {
      close(at);
      current = { ...opening, line: at + 1 };
      level = Math.max(heading?.level ?? 2, 2);
      untagged = undefined;
    } else if (heading && /^\s*#+\s|^##/.test(shown) && (!current || heading.level <= level)) {
      close(at);
      untagged = at;
    } else {
      const field = fieldIn(shown);
      if (current && field?.name === 'node') current.node ??= bare(field.rest).toLowerCase();
      if (untagged === undefined || !field || !['node', 'brief', 'question'].includes(field.name)) continue;
      warn?.(untagged + 1, 'This heading has no tag, so it is not an entry. Begin it with [task].');
      untagged = undefined;
    }
  }
  close();
  if (hiddenAt !== undefined) warn?.(hiddenAt + 1, 'This comment or code block is never closed, and hides entries.');
  return entries;
}

/** An indented or quoted line is part of another field. */
function fieldIn(line: string): { name: FieldName; rest: string } | undefined {
  const field = /^(\s{2}|\s?>)/.test(line) ? undefined : splitLabel(splitBullet(line).text);
  const name = field && fieldOf(field.label);
  return name && { name, rest: field.rest };
}

export function withEntry(source: Source, { kind, title, fields }: NewEntry, language: Language): string {
  const colon = language === 'zh' ? '\uff1a' : ': ';
  const items = fields.map(([name, value]) => {
    const label = `- ${Object.hasOwn(labels, name) ? labels[name][language === 'zh' ? 1 : 0] : oneLine(name)}${colon}`;
    if (Array.isArray(value)) return [label.trimEnd(), ...value.map((item) => `  - ${listed(item)}`)].join('\n');
    return /[\r\n]/.test(value.trim()) ? `${label.trimEnd()}\n${quoted(value, '  ')}` : label + oneLine(value);
  });
  return withBlock(source, `## [${tags[language][kind]}] ${oneLine(title)}\n\n${items.join('\n')}`);
}

const listed = (item: string): string => oneLine(item).replace(/^[#-]/, '\\$&');

/** Puts `[done]` before the tag of each waiting entry that `isFinished` picks. */
export function withDone(text: string, isFinished: (entry: InboxEntry) => boolean, language: Language): string {
  const lines = linesOf(text);
  for (const { line } of readInbox(text).filter((entry) => !entry.isDone && isFinished(entry)))
    lines[line - 1] = lines[line - 1]!.replace(/^\s*(?:[#\uff03]+\s*|[-*+\u2022]\s+)?/, `$&[${tags[language].done}] `);
  return lines.join('');
}
