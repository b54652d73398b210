import type { Access } from './task.ts';

export interface Post {
  access: Access;
  kind: 'job' | 'reviewer' | 'image';
  difficulty?: 'easy' | 'hard';
  /** What the post is for. */
  scope: string;
  /** The general post that a specialist falls back to. */
  general?: string;
}

const difficulties = {
  easy: 'For simple look-ups or given steps.',
  hard: 'For trade-offs, root causes or unclear scope.',
};

function job(name: string, access: Access, scope: string): [string, Post][] {
  const [family] = name.split('-');
  return (['easy', 'hard'] as const).map((difficulty) => [
    `${name}-${difficulty}`,
    {
      access,
      kind: 'job',
      difficulty,
      scope: `${scope} ${difficulties[difficulty]}`,
      general: family === name ? undefined : `${family}-${difficulty}`,
    },
  ]);
}

function reviewer(name: string, scope: string): [string, Post] {
  const difficulty = name.endsWith('-easy') ? 'easy' : 'hard';
  const general = name.startsWith('correctness') ? undefined : 'correctness-reviewer';
  return [name, { access: 'read', kind: 'reviewer', difficulty, scope, general }];
}

/** The jobs that the settings can bind to a provider and a model. Each one's access is fixed. */
export const posts: ReadonlyMap<string, Post> = new Map([
  ...job('explorer', 'read', 'Reads code and local files.'),
  ...job('explorer-web', 'read', 'Searches the web.'),
  ...job('explorer-social', 'read', 'Searches social platforms.'),
  ...job('worker', 'write', 'Changes code.'),
  ...job('worker-frontend', 'write', 'Builds user interfaces.'),
  ...job('worker-writing', 'write', 'Writes prose.'),
  ...job('worker-documents', 'write', 'Makes documents, slides and spreadsheets.'),
  ['image-generator', { access: 'write', kind: 'image', scope: 'Makes images.' }],
  reviewer('correctness-reviewer', 'Finds wrong behaviour and regressions.'),
  reviewer('correctness-reviewer-easy', 'Finds wrong behaviour in a small or routine change.'),
  reviewer('architecture-reviewer', 'Judges boundaries, dependencies and contracts.'),
  reviewer('security-reviewer', 'Finds leaks and ways to cross trust boundaries.'),
  reviewer('performance-reviewer', 'Finds slow code and unbounded growth.'),
  reviewer('test-reliability-reviewer', 'Finds tests that are flaky or can never fail.'),
  reviewer('simplicity-reviewer', 'Finds code that could be removed or reused.'),
  reviewer('specialist-reviewer', 'Reviews in a field that the brief names.'),
  reviewer('adversarial-verifier', 'Tries to refute a claim or a finding.'),
]);
