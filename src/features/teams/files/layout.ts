import type { Language } from '../../../text/preamble.ts';

export const collaboration = 'docs/collaboration';

export const foundation = {
  spec: 'docs/spec.md',
  overview: 'docs/overview.md',
  progress: 'docs/progress.md',
  guide: 'docs/agent-guide.md',
  decisions: 'docs/decisions',
} as const;

const en = {
  readme: 'README.md',
  table: 'departments.md',
  startup: 'startup.md',
  readingRules: 'reading-rules.md',
  mistakes: 'mistakes.md',
  templates: 'templates.md',
  conclusions: 'conclusions',
  departments: 'departments',
  role: 'role.md',
  onboarding: 'onboarding.md',
  handoff: 'handoff.md',
  inbox: 'inbox.md',
  reports: 'reports',
  audits: 'reports',
  logs: 'logs',
  board: 'board.md',
};

/** The names under `docs/collaboration/`, and in a department's folder. */
export const layouts: Record<Language, typeof en> = {
  en,
  zh: {
    readme: 'README.md',
    table: '部门表.md',
    startup: '会话启动清单.md',
    readingRules: '读取路由规则.md',
    mistakes: '错题集.md',
    templates: '任务交接模板.md',
    conclusions: '专项结论',
    departments: '部门',
    role: '岗位说明.md',
    onboarding: '上岗引导.md',
    handoff: '交接班文档.md',
    inbox: '收件箱.md',
    reports: '报告',
    audits: '把关报告',
    logs: '日志',
    board: '节点看板.md',
  },
};

export function folderName(language: Language, { id, name }: { id: string; name: string }): string {
  return language === 'zh' ? name : id;
}
