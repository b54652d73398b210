// Reads the three fields that decide what follows a report: `status`, an audit's `verdict`, and `decision`.
import { fieldReader, readVerdict, type Valued, type Verdict } from '../../../text/verdict.ts';
import type { Report } from '../files/report.ts';
import { splitLabel, vocabulary } from '../files/spelling.ts';
import { isQualified } from './signs.ts';

/** One place where a report states a field. `value` is absent if the text there is not a valid value. */
export interface Statement<Value> {
  line: string;
  value?: Value;
}

export type Status = 'done' | 'blocked' | 'unfinished';

const readStatus = fieldReader<Status>({
  done: /done|completed?|finished|已?完成/,
  blocked: /blocked|已?(?:受阻|阻塞|阻断)|遇到阻[断塞]/,
  unfinished:
    /partial(?:ly \w+)?|not[ _-](?:done|completed?|finished)|incomplete|in[ _-]progress|部分(?:完成)?|未完成|未做|进行中/,
});
const readNone = fieldReader({
  none: /(?:there is )?(?:none|no|nothing|nil|null|n\/a|false|not (?:needed|required|applicable))(?: (?:decisions?|trade-?offs?|is|needed|required|expected|found|involved|here|at all|to (?:decide|weigh|trade)))*|(?:暂?无需?|没有|否|不需要|不涉及)(?:需要|任何|用户|决策|决定|取舍|权衡|的|地方|事项)*/,
});
const fieldOf = vocabulary({
  status: ['状态', '完成状态', 'final status', 'overall status'],
  verdict: ['结论', '最终结论', '审核结论', 'final verdict', 'overall verdict'],
  decision: ['决策', '待决事项', 'decision needed'],
});

/** Whether a text says "none". A remark may follow, unless it takes that back: "None, but …". */
export function isNone(text: string): boolean {
  const { remark } = readNone(text) ?? {};
  return remark === undefined ? /^[\s0/\u2013\u2014-]*$/.test(text) : !isQualified(remark);
}

/** The field's values in the front matter, and in each line of the body that has the field's label. */
function given(report: Report, field: 'status' | 'verdict' | 'decision'): { front: string[]; lines: string[] } {
  const front = Object.entries(report.frontMatter).flatMap(([key, text]) => (fieldOf(key) === field && text) || []);
  const lines = report.passages.flatMap(({ text, form, above }) => {
    if (form === 'code' || form === 'quote') return [];
    // A field may end a line of other text, or stand under its label.
    const lastSentence = text.split(/(?<=[.!] |。)/).at(-1)!;
    const readings = [splitLabel(text), splitLabel(lastSentence), { label: above, rest: text }];
    return readings.find((each) => each?.rest && fieldOf(each.label) === field)?.rest ?? [];
  });
  return { front, lines };
}

function statement<Value>(field: string, text: string, read: Valued<Value> | undefined): Statement<Value> {
  return { line: `${field}: ${text}`, value: read && !isQualified(read.remark) ? read.value : undefined };
}

/**
 * In the body, a line with an unknown value, such as "Status: 200", is ignored. In the front matter, any value counts.
 */
export function statusesIn(report: Report, isAudit: boolean): Statement<Status>[] {
  const { front, lines } = given(report, 'status');
  const read = (text: string): Valued<Status> | undefined => {
    const verdict = isAudit ? readVerdict(text) : undefined;
    return readStatus(text) ?? (verdict && { ...verdict, value: 'done' });
  };
  // A work report needs no verdict. If it has one, anything but a plain pass contradicts "done".
  const against = isAudit ? [] : verdictsIn(report).filter(({ value }) => value !== 'pass');
  const stated = [...front, ...lines.filter(readStatus)].map((text) => {
    const found = read(text);
    // The remark after "blocked" is its cause.
    return statement('status', text, found?.value === 'blocked' ? { ...found, remark: '' } : found);
  });
  return [...stated, ...against.map(({ line }) => ({ line }))];
}

/** The older report format has the verdict in its Result part. An audit's status may also repeat the verdict. */
export function verdictsIn(report: Report): Statement<Verdict>[] {
  const { front, lines } = given(report, 'verdict');
  const results = report.passages.filter(({ part }) => part === 'result').filter(({ form }) => form !== 'quote');
  const others = results.map(({ text }) => text);
  const stated = [...front, ...[...lines, ...others].filter(readVerdict)];
  const repeated = stated.length > 0 ? given(report, 'status').front.filter(readVerdict) : [];
  return [...new Set([...stated, ...repeated])].map((text) => {
    const found = readVerdict(text);
    return statement('verdict', text, found?.value === 'fail' ? { ...found, remark: '' } : found);
  });
}

/** What the person is asked to decide. It is empty for "none", and undefined if the report does not say. */
export function decisionIn(report: Report): string | undefined {
  const { front, lines } = given(report, 'decision');
  const stated = [...front, ...lines];
  if (stated.length === 0) return undefined;
  return stated.filter((text) => !isNone(text)).join('\n');
}
