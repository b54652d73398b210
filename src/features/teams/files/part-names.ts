// The parts of a report, and the labels by which they are known.
import type { Language } from '../../../text/preamble.ts';
import { vocabulary } from './spelling.ts';

/** For each part: the English title, the Chinese title, then other names that are accepted. */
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
  // Only the older report format has this part.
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

const spelled = vocabulary<PartName>(spellings);

/** Patterns for guessing the part from a heading that is not in `spellings`. The first match wins. */
const stems: [PartName, RegExp][] = [
  ['layers_not_covered', /(not |un)cover|未覆盖/],
  ['not_verified', /(not |n't |\bun)(\w+ )?(verif|test|check)|[未没].{0,2}(验|测|检查)/],
  ['preview_compared', /compar|对比|比对|对照/],
  ['departures', /depart|deviat|differ|差异|偏离/],
  ['mistakes_check', /mistake|错题/],
  ['layers_verified', /layer|层级/],
  ['exit_reached', /\bexit|出口/],
  ['probes', /probe|failure path|探针|失败路径/],
  ['findings', /finding|issue|defect|\bbug|problem|问题|缺陷|发现/],
  ['result', /verdict|conclusion|结论/],
  ['trade_off', /trade|取舍|权衡/],
  ['preview', /preview|mock-?up|预览/],
  ['entry_point', /entry|where to|入口/],
  ['start_command', /command|how to (run|start)|启动/],
  ['watch', /watch|look (out )?for|重点|留意/],
  ['verification', /verif|test|check|evidence|\bran\b|验证|测试|自测/],
  ['try', /\btry|试/],
  ['outputs', /output|\bfiles|change|deliver|产出|改动|文件/],
];

export interface PartLabel {
  part: PartName;
  /** The label matched only a pattern in `stems`, so it may hold content as well as the part's name. */
  isGuess: boolean;
}

/**
 * Finds the part that a label names. The label may be in both languages at once.
 * The part is guessed from `stems` only if the label stands out as a heading or a bold line.
 */
export function partLabelled(label: string, standsOut = false): PartLabel | undefined {
  const halves = /^([^\p{Script=Han}]*)(\p{Script=Han}[^]*)$/u.exec(label)?.slice(1) ?? [];
  const [part] = [label, ...label.split(/[/|\uff0f\u00b7]/, 2), ...halves].flatMap((text) => spelled(text) ?? []);
  if (part) return { part, isGuess: false };
  const [guess] = (standsOut && label.length <= 60 && stems.find(([, stem]) => stem.test(label.toLowerCase()))) || [];
  return guess && { part: guess, isGuess: true };
}
