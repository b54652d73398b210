import { createHash } from 'node:crypto';
import type { Language } from '../../../text/preamble.ts';
import { flatValues, readFrontMatter } from './front-matter.ts';
import { linesOf } from './markdown.ts';
import { partOf, sectionsOf, textOf, type Part, type Section } from './parts.ts';
import type { Source } from './project-files.ts';
import { vocabulary } from './spelling.ts';

export interface Report {
  path: string;
  digest: string;
  frontMatter: Record<string, string>;
  /** A part that is empty is absent. */
  parts: Partial<Record<PartName, Part>>;
  fault?: string;
}

/** The English title, the Chinese one, and then what else people call it. */
const spellings = {
  outputs: [
    'Outputs',
    '产出路径',
    'output',
    'output paths',
    'deliverables',
    'files changed',
    '产出',
    '产出物',
    '交付物',
  ],
  verification: ['Verification', '验证结果', 'verified', 'verification results', '验证', '已验证'],
  not_verified: ['Not verified', '未验证项', 'unverified', 'what was not verified', '未验证', '未验证内容'],
  log_receipt: ['Log receipt', '日志收据', 'receipt', 'log entry', '日志回执', '日志凭据'],
  mistakes_check: ['Mistakes check', '错题自检', 'mistake check', 'mistakes', 'mistakes checked', '错题检查'],
  preview: [
    'Preview',
    '预览',
    'design preview',
    'preview path',
    '设计预览',
    '预览路径',
    '设计意图预览',
    '设计意图预览路径',
  ],
  fallback_reason: ['Fallback reason', '兜底原因', 'fallback', '兜底说明', '降级原因'],
  entry_point: ['Entry point', '体验入口', 'entry', '入口', '如何体验 / 查看'],
  start_command: ['Start command', '启动命令', 'run command', 'how to start', '运行命令'],
  watch: ['Watch', '体验重点', 'what to watch', 'things to watch', '重点', '建议用户重点体验 / 查看'],
  try: ['Try', '建议试法', 'what to try', 'things to try', '试法'],
  departures: ['Departures', '与预览的差异', 'departures from the preview', 'deviations', '偏离', '设计偏差'],
  result: ['Result', '结论', 'verdict', 'conclusion', 'test result', '结果', '审核结论', '测试结论'],
  layers_verified: ['Layers verified', '验证层级', 'verified layers', 'layers', '已验证层级'],
  exit_reached: ['Exit reached', '用户可见出口', 'user-visible exit', 'user-visible exit reached', '实际到达的出口'],
  probes: ['Probes', '反向探针', 'probe', 'own probes', '探针', '自设计反向探针'],
  layers_not_covered: ['Layers not covered', '未覆盖层级', 'not covered', 'uncovered layers', '未覆盖'],
  blind_review: ['Blind review', '盲审', 'blind review triggered', '是否触发盲审', '是否触发子 Agent 盲审 / 抽检'],
  findings: ['Findings', '问题清单', 'finding', 'issues', '问题', '发现'],
  impact: ['Impact', '影响', '影响范围'],
  cause: ['Cause', '原因', 'root cause', '根因'],
  trade_off: ['Trade-off', '取舍', 'trade-offs', '权衡'],
  preview_compared: ['Preview compared', '预览对比', 'comparison with the preview', '与预览对比'],
} as const;
export type PartName = keyof typeof spellings;

const titlesAt = (index: 0 | 1): Record<PartName, string> =>
  Object.fromEntries(Object.entries(spellings).map(([name, words]) => [name, words[index]])) as Record<
    PartName,
    string
  >;
export const partTitles: Record<Language, Record<PartName, string>> = { en: titlesAt(0), zh: titlesAt(1) };

const partNameOf = vocabulary<PartName>(spellings);

// "- Preview: a.html" under Outputs is also an output. "- Not verified: x" is not also part of Verification.
const alsoOfOuterPart = new Set<PartName>(['result', 'impact', 'cause', 'trade_off', 'preview', 'entry_point']);
// Under these, "- Result: …" is the result of one check, and not of the report.
const withOwnResults = new Set<PartName>(['mistakes_check', 'probes', 'findings', 'blind_review']);

export const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

/** Refuses when its front matter is broken. */
export function parseReport(source: Source): Report {
  const front = readFrontMatter(source);
  const parts = partsIn(front?.body ?? source.text);
  for (const [key, value] of Object.entries(front?.values ?? {})) {
    const name = partNameOf(key);
    const part = partOf(typeof value === 'string' ? value : value.map((item) => `- ${item}`).join('\n'));
    if (name && part.text) parts[name] ??= part;
  }
  return { path: source.path, digest: digestOf(source.text), frontMatter: front ? flatValues(front) : {}, parts };
}

function partsIn(body: string): Report['parts'] {
  const lines = linesOf(body);
  const owners = new Array<Section<PartName> | undefined>(lines.length);
  const found: { section: Section<PartName>; rank: number; isShared: boolean }[] = [];
  for (const section of sectionsOf(body, partNameOf)) {
    const { name, form, from, to } = section;
    const outer = owners[from];
    const isInner = outer !== undefined && outer.form !== 'title' && (form === 'item' || outer.form === 'heading');
    if (isInner && form === 'item' && name === 'result' && withOwnResults.has(outer.name)) continue;
    const isShared =
      isInner &&
      (form === 'item' || outer.name === 'findings') &&
      alsoOfOuterPart.has(name) &&
      !(form !== 'item' && name === 'result');
    if (!isShared) owners.fill(section, from, to);
    found.push({ section, isShared, rank: form === 'title' ? 2 : Number(isShared) });
  }

  // A part that is given twice has both texts, so that no finding is lost.
  const parts: Report['parts'] = {};
  for (const rank of [0, 1, 2]) {
    const texts = new Map<PartName, string>();
    for (const { section, isShared } of found.filter((each) => each.rank === rank)) {
      const text = textOf(lines, section, (line) => owners[line] !== (isShared ? owners[section.from] : section));
      texts.set(section.name, `${texts.get(section.name) ?? ''}${text}\n`);
    }
    for (const [name, text] of texts) {
      const part = partOf(text);
      if (part.text) parts[name] ??= part;
    }
  }
  return parts;
}
