import type { Language } from '../../../text/preamble.ts';
import { blocksOf, linesOf, spanOf, withBlock } from './markdown.ts';
import type { Source } from './project-files.ts';
import { bare, oneLine, quoted, splitLabel, vocabulary } from './spelling.ts';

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
const tagged = /^(?:\*\*)?\\?[[\u3010\uff3b]([^\]\u3011\uff3d]{1,20})[\]\u3011\uff3d](?:\*\*)?\s*(.*)$/s;

function splitTag(text: string): [tag: EntryKind | 'done' | undefined, rest: string] {
  const [, word = '', rest = ''] = tagged.exec(text) ?? [];
  const tag = tagOf(word);
  return [tag, tag ? rest : text];
}

export function readInbox(text: string): InboxEntry[] {
  const lines = linesOf(text);
  const tokens = blocksOf(text);
  const entries: InboxEntry[] = [];
  let current: InboxEntry | undefined;
  const close = (end?: number): void => {
    if (current) entries.push({ ...current, text: lines.slice(current.line - 1, end).join('') });
    current = undefined;
  };
  for (const [index, token] of tokens.entries()) {
    if (token.type === 'heading_open' && token.level === 0 && token.tag <= 'h2') {
      const [line] = spanOf(token);
      close(line);
      const [first, rest] = splitTag(tokens[index + 1]!.content);
      if (!first || token.tag !== 'h2') continue;
      const [kind, title] = first === 'done' ? splitTag(rest) : [first, rest];
      current = {
        kind: kind && kind !== 'done' ? kind : 'task',
        title,
        line: line + 1,
        isDone: first === 'done',
        text: '',
      };
    } else if (current && token.type === 'list_item_open' && token.level === 1) {
      const field = splitLabel(tokens[index + 2]?.content.split('\n')[0] ?? '');
      if (field && fieldOf(field.label) === 'node') current.node ??= bare(field.rest).toLowerCase();
    }
  }
  close();
  return entries;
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
    lines[line - 1] = lines[line - 1]!.replace(/##\s*/, `$&[${tags[language].done}] `);
  return lines.join('');
}
