/** A pipeline to start, and how it ends when nothing is killed: `landed`, an error's code or an outcome. */
export interface Plan {
  prompt: string;
  request: object;
  expected: string;
}

function built(token: string, draft: string, expected: string, request = {}, more = ''): Plan {
  const usual = { provider: 'builder', worktree: true, check: `sh check.sh ${token}`, attempts: 3 };
  return {
    prompt: `[[write work/${token} ${draft}]] ${more} [[say ${token}]]`,
    request: { ...usual, ...request },
    expected,
  };
}

/** The seat also commits its draft. A later fix stays uncommitted. */
function committed(token: string, draft: string, expected: string, request = {}): Plan {
  return built(token, draft, expected, request, `[[run sh commit.sh ${token}]]`);
}

const landing = { land: true };
const reviewed = { review: 'reviewer', land: true };

/** Each plan returns a chain of pipelines, in which each starts `after` the previous one. `token` makes a new token. */
export const plans: Record<string, (token: () => string) => Plan[]> = {
  'fix after a check': (token) => [committed(token(), 'broken', 'landed', landing)],
  'fix after a review': (token) => [built(token(), 'rough', 'landed', reviewed)],
  chain: (token) => [
    committed(token(), 'good', 'landed', reviewed),
    committed(token(), 'broken', 'passed'),
    built(token(), 'good', 'landed', landing),
  ],
  'chain that fails': (token) => [
    committed(token(), 'rough', 'review_failed', { ...reviewed, attempts: 1 }),
    built(token(), 'good', 'dependency_failed', landing),
    built(token(), 'good', 'dependency_failed'),
  ],
  'best of two': (token) => [
    built(token(), 'rough', 'passed', { provider: undefined, best_of: ['builder', 'spare'], review: 'reviewer' }),
  ],
  'rate limit': (token) => [
    { prompt: token(), request: { provider: 'limited', keep_going: true }, expected: 'unchecked' },
    built(token(), 'good', 'landed', { ...landing, keep_going: true }),
  ],
  fallback: (token) => [built(token(), 'good', 'landed', { ...landing, provider: 'exhausted', fallback: ['builder'] })],
  'token limit': (token) => [built(token(), 'rough', 'limit_reached', { ...reviewed, max_tokens: 150 })],
  'time limit': (token) => [built(token(), 'good', 'limit_reached', { timeout_seconds: 1 }, '[[sleep 600000]]')],
};
