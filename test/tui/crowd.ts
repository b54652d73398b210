import { card, ended, noon, prompt, toRun } from './cards.ts';

const minute = 60_000;
const ago = (minutes) => noon - minutes * minute;
const cost = (cost_usd) => ({ usage: { input_tokens: 12_000, output_tokens: 900, cost_usd } });
const checkout = { repository: '/code/shop', branch: 'main' };

export const inWorktree = (id, state, added = 12, removed = 0) => ({
  cwd: `/trees/${id}`,
  checkout,
  worktree: { path: `/trees/${id}`, branch: `seatmux-${id}`, base: 'abc' },
  work: state && { state, base_branch: 'main', lines_added: added, lines_removed: removed },
});

const asking = (id, ask, minutes, task) => ({
  ...prompt(`p-${id}`, ask, id),
  cwd: task.cwd,
  created_at: new Date(ago(minutes)).toISOString(),
});

/** 45 seats in mixed states, as a person finds them after some time away. */
export function crowd() {
  const running = (id, title, fields = {}) => card(id, { title, started_at: ago(12), created_at: ago(50), ...fields });
  const over = (id, title, status, fields = {}) =>
    ended(id, status, { title, started_at: ago(30), ended_at: ago(20), created_at: ago(40), ...fields });
  const clean = running('clean', 'Clean up the build');
  const testers = Array.from({ length: 8 }, (_, index) => running(`t${index}`, 'Run tests', inWorktree(`t${index}`)));
  const curious = running('curious', 'Pick a cache');
  const question = {
    kind: 'question',
    questions: [{ question: 'Which store?', options: [{ label: 'Redis' }, { label: 'Disk' }] }],
  };
  const tasks = [
    clean,
    ...testers,
    curious,
    over('git', 'Refactor the git layer', 'succeeded', {
      ...inWorktree('git', 'unmerged', 54, 50),
      ...cost(0.8),
      outcome: 'check_failed',
      check: { command: 'npm test', exit_code: 1 },
    }),
    over('clash', 'Rename the orders table', 'succeeded', {
      ...inWorktree('clash', 'conflict', 7, 7),
      outcome: 'passed',
    }),
    over('quota', 'Port the importer', 'blocked', {
      unread: false,
      error: { code: 'insufficient_quota', message: 'Out of quota.' },
    }),
    over('broken', 'Update the lockfile', 'failed', { error: { code: 'provider_error', message: 'The CLI exited.' } }),
    over('log', 'Add a changelog', 'succeeded', { ...inWorktree('log', 'unmerged'), ...cost(0.05), outcome: 'passed' }),
    over('docs', 'Document coupons', 'succeeded', { ...inWorktree('docs', 'unmerged', 80, 2), unread: false }),
    running('orders', 'Migrate orders', { doing: { kind: 'editing', subject: 'schema.sql', at: noon } }),
    running('slow', 'Slow checkout', { doing: { kind: 'thinking', at: ago(11) } }),
    running('lint', 'Fix the lint', { doing: { kind: 'running', subject: 'npm run lint', at: noon } }),
    running('search', 'Speed up search', { doing: { kind: 'reading', subject: 'src/search.ts', at: noon } }),
    ...Array.from({ length: 5 }, (_, index) =>
      card(`q${index}`, { title: `Translate page ${index + 1}`, status: 'queued', waiting: { on: 'slot' } }),
    ),
    ...Array.from({ length: 6 }, (_, index) => over(`n${index}`, `Answer question ${index + 1}`, 'succeeded')),
    ...Array.from({ length: 14 }, (_, index) =>
      over(`d${index}`, `Old work ${index + 1}`, 'succeeded', { ...inWorktree(`d${index}`, 'landed'), unread: false }),
    ),
  ];
  const opened = [
    asking('clean', toRun('rm -rf build'), 41, clean),
    ...testers.map((task) => asking(task.invocation_id, toRun('npm test'), 12, task)),
    asking('curious', question, 3, curious),
  ];
  const today = { tasks: 40, with_tokens: 40, with_cost: 22, input_tokens: 1, output_tokens: 1, cost_usd: 4.12 };
  return { tasks, opened, today };
}
