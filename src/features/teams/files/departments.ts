import type { Language } from '../../../text/preamble.ts';
import { collaboration, foundation, layouts } from './layout.ts';
import { vocabulary } from './spelling.ts';

export type Layer = 'management' | 'execution' | 'audit';

export const layerNames: Record<Language, Record<Layer, string>> = {
  en: { management: 'management', execution: 'execution', audit: 'audit' },
  zh: { management: '管理层', execution: '执行层', audit: '审核层' },
};

export interface CatalogueEntry {
  id: string;
  layer: Layer;
  name: Record<Language, string>;
  job: Record<Language, string>;
  notJob: Record<Language, string>;
  outputs: Record<Language, string>;
  may: string[];
  mayNot?: string[];
}

/** The whole project, except `docs/collaboration/` and the folders of the team's other departments. */
export const wholeProject = '**';
export const smallestTeam = ['lead', 'do', 'review'];

const { spec, overview, progress } = foundation;
const decisions = `${foundation.decisions}/`;

const entries: CatalogueEntry[] = [
  {
    id: 'lead',
    layer: 'management',
    name: { en: 'Lead', zh: '统筹部' },
    job: {
      en: 'Split the work into nodes, dispatch them, keep the progress file, and advise on release.',
      zh: '把工作拆成节点并派发，维护进度，提出放行建议。',
    },
    notJob: {
      en: "Doing a department's work, overruling an audit, or deciding for the person.",
      zh: '代做部门的工作、推翻审核结论、替用户拍板。',
    },
    outputs: { en: 'Tasks, cards for the person, and the progress file.', zh: '任务、给用户的卡片、进度文件。' },
    may: [progress],
  },
  {
    id: 'do',
    layer: 'execution',
    name: { en: 'Production', zh: '执行部' },
    job: { en: 'Make what the node asks for.', zh: '做出节点要求的成果。' },
    notJob: { en: 'Widening the scope, or passing your own work.', zh: '扩大范围、给自己的成果把关。' },
    outputs: { en: 'The deliverable, and how to check it.', zh: '交付物及其检查方法。' },
    may: [wholeProject],
  },
  {
    id: 'research',
    layer: 'execution',
    name: { en: 'Research', zh: '研究部' },
    job: { en: 'Find sources, check facts and weigh evidence.', zh: '查找来源，核实事实，评估证据。' },
    notJob: { en: 'Choosing the direction, or stating a guess as a fact.', zh: '决定方向、把猜测写成事实。' },
    outputs: { en: 'Findings, each with its source and how sure it is.', zh: '结论，每条注明来源和把握程度。' },
    may: ['research/', overview],
  },
  {
    id: 'planning',
    layer: 'execution',
    name: { en: 'Planning', zh: '策划部' },
    job: { en: 'Draw up plans, schedules and acceptance criteria.', zh: '制定方案、排期和验收标准。' },
    notJob: { en: 'Carrying the plan out, or committing resources.', zh: '执行方案、承诺资源。' },
    outputs: { en: 'A plan whose every step can be checked.', zh: '每一步都能验收的方案。' },
    may: ['deliverables/', overview],
  },
  {
    id: 'product',
    layer: 'execution',
    name: { en: 'Product', zh: '产品部' },
    job: { en: 'Set down requirements, priorities and scope.', zh: '明确需求、优先级和范围。' },
    notJob: { en: 'Designing the look, or writing code.', zh: '设计视觉、编写代码。' },
    outputs: {
      en: 'Requirements with acceptance criteria, and what is left out.',
      zh: '带验收标准的需求，以及不做的事。',
    },
    may: [spec, 'docs/mvp.md', overview],
  },
  {
    id: 'design',
    layer: 'execution',
    name: { en: 'Design', zh: '设计部' },
    job: {
      en: 'Design the interface and its flow, with a preview to look at.',
      zh: '设计界面和流程，并给出看得见的预览。',
    },
    notJob: { en: 'Building it, or calling a preview the real interface.', zh: '动手实现、把预览当作真实界面。' },
    outputs: {
      en: "A preview (HTML, an image or a design tool's link) and its notes.",
      zh: '预览（HTML、图片或设计工具链接）及说明。',
    },
    may: ['design/', spec],
  },
  {
    id: 'dev',
    layer: 'execution',
    name: { en: 'Development', zh: '开发部' },
    job: { en: 'Implement the node, with its tests.', zh: '实现节点并编写测试。' },
    notJob: {
      en: 'Changing the requirements or the design, or building an interface before its look is confirmed.',
      zh: '改动需求或设计、在视觉确认前实现界面。',
    },
    outputs: {
      en: 'Code that runs, how to try it, and where it departs from the preview.',
      zh: '能运行的代码、体验方法、与预览的差异。',
    },
    may: [wholeProject, 'docs/conventions.md', decisions],
    mayNot: [spec, 'design/'],
  },
  {
    id: 'data',
    layer: 'execution',
    name: { en: 'Data', zh: '数据部' },
    job: { en: 'Collect and clean data, and measure its quality.', zh: '采集、清洗数据并衡量其质量。' },
    notJob: { en: 'Collecting without permission, or overwriting raw data.', zh: '未经许可采集、覆盖原始数据。' },
    outputs: { en: 'Data, with its origin, fields and known gaps.', zh: '数据及其来源、字段和已知缺口。' },
    may: ['data/', 'research/', 'scratch/', overview],
  },
  {
    id: 'auto',
    layer: 'execution',
    name: { en: 'Automation', zh: '自动化部' },
    job: { en: 'Build batch and scheduled work.', zh: '搭建批量任务和定时任务。' },
    notJob: { en: 'Turning a job on against real accounts unasked.', zh: '擅自对真实账号启用任务。' },
    outputs: { en: 'Jobs that are safe to run twice, and how to stop them.', zh: '可重复运行的任务及其停止方法。' },
    may: ['operations/', 'scratch/', overview],
  },
  {
    id: 'content',
    layer: 'execution',
    name: { en: 'Content', zh: '内容部' },
    job: { en: 'Write copy and make media.', zh: '撰写文案，制作素材。' },
    notJob: { en: 'Publishing, or making claims that have no source.', zh: '对外发布、写没有出处的说法。' },
    outputs: { en: 'Drafts and media, with the rights to what they use.', zh: '稿件和素材，以及所用材料的授权情况。' },
    may: ['deliverables/', 'materials/', overview],
  },
  {
    id: 'growth',
    layer: 'execution',
    name: { en: 'Growth', zh: '增长运营部' },
    job: { en: 'Work on acquisition, retention and their metrics.', zh: '负责获客、留存及其指标。' },
    notJob: { en: 'Spending money or contacting users unasked.', zh: '擅自花钱或联系用户。' },
    outputs: { en: 'Experiments, each with its metric and result.', zh: '实验，每个注明指标和结果。' },
    may: ['operations/', overview],
  },
  {
    id: 'review',
    layer: 'audit',
    name: { en: 'Review', zh: '检验部' },
    job: {
      en: 'Check any deliverable at first hand against its acceptance exit.',
      zh: '对照验收出口，亲自检验各类交付物。',
    },
    notJob: { en: "Mending the work, or taking the producer's word for it.", zh: '动手修改、采信产出方的说法。' },
    outputs: { en: 'An audit report with your own evidence.', zh: '附亲手取得的证据的审核报告。' },
    may: [],
  },
  {
    id: 'test',
    layer: 'audit',
    name: { en: 'Test', zh: '测试部' },
    job: {
      en: 'Test the running software up to what its user sees.',
      zh: '测试运行中的软件，一直测到用户看见的地方。',
    },
    notJob: { en: 'Fixing code, or passing work on its lower layers alone.', zh: '修改代码、只测底层就判通过。' },
    outputs: { en: 'An audit report, with the steps that show each finding.', zh: '审核报告，每个问题附复现步骤。' },
    may: [],
  },
  {
    id: 'security',
    layer: 'audit',
    name: { en: 'Security', zh: '安全部' },
    job: {
      en: 'Check the risks to accounts, privacy, keys and third-party platforms.',
      zh: '检查账号、隐私、密钥和第三方平台的风险。',
    },
    notJob: { en: "Fixing code, or accepting a risk in the person's name.", zh: '修改代码、替用户接受风险。' },
    outputs: { en: 'An audit report, with a remedy for each risk.', zh: '审核报告，每项风险附对策。' },
    may: [decisions, spec],
  },
  {
    id: 'finance',
    layer: 'audit',
    name: { en: 'Finance', zh: '财务部' },
    job: { en: 'Estimate costs, and warn when they near the budget.', zh: '估算成本，接近预算时预警。' },
    notJob: { en: 'Blocking a release, or approving an expense.', zh: '阻止放行、批准开支。' },
    outputs: { en: 'An audit report, with figures and what they assume.', zh: '审核报告，附数字及其假设。' },
    may: [spec],
  },
];

export const catalogue: ReadonlyMap<string, CatalogueEntry> = new Map(entries.map((entry) => [entry.id, entry]));

/** Looks up a catalogue department's id from its id or its name, in either language. */
export const catalogueId = vocabulary(Object.fromEntries(entries.map(({ id, name }) => [id, [name.en, name.zh]])));

export function defaultGlobs(id: string, language: Language): { may: string[]; mayNot: string[] } {
  const { may = [], mayNot = [] } = catalogue.get(id) ?? {};
  return { may: id === 'lead' ? [...may, `${collaboration}/${layouts[language].table}`] : may, mayNot };
}
