import { expect, test } from 'vitest';
import { afterWorktree } from '../../src/mcp/next-step.ts';
import { parseCall } from '../../src/mcp/tool-arguments.ts';
import { teamArguments } from '../../src/protocol/team-arguments.ts';
import { parseSettings } from '../../src/settings/parse-settings.ts';
import { coerceArguments } from '../../src/text/coerce-arguments.ts';
import { didYouMean } from '../../src/text/nearest.ts';

const member = (id, more = {}) => ({ id, provider: 'codex', ...more });

test.each([
  [
    'start_agent',
    { prompt: 'x', session_id: '', check: ' ', role: '', provider_options: { model: null, effort: '' } },
    { prompt: 'x' },
  ],
  ['start_agent', { prompt: 'x', access: 'READ', forward: [] }, { prompt: 'x', access: 'read', forward: [] }],
  ['run_round', { group_id: '', members: [], retry_seats: [], instructions: { a: '' } }, {}],
  [
    'run_round',
    { order: 'Serial', seats: ['A', ''], members: [member('A', { cwd: null }), member('b', { access: 'Read' })] },
    { order: 'serial', seats: ['a'], members: [member('a'), member('b', { access: 'read' })] },
  ],
  ['decide_answers', { round_id: 'r', decisions: { A: 'Publish' } }, { round_id: 'r', decisions: { a: 'publish' } }],
  [
    'answer_prompt',
    { invocation_id: 'i', prompt_id: 'p', decision: 'Allow', answers: { Why: '' } },
    { invocation_id: 'i', prompt_id: 'p', decision: 'allow', answers: { Why: '' } },
  ],
  ['handover', { workspace_id: '', note: '', manager_session_id: '' }, {}],
])('%s reads %j as it is meant', (tool, input, meant) => expect(parseCall(tool, input).args).toEqual(meant));

test('a list that may be empty stays', () =>
  expect(coerceArguments(teamArguments, { action: 'Dispatch', marks: [] })).toEqual({ action: 'dispatch', marks: [] }));

test.each([
  ['cancel', { id: '' }, '"id": must not be empty.'],
  ['list', { limit: 0 }, '"limit": must be at least 1.'],
  ['start_agent', { prompt: 'x', expected_seconds: 0 }, 'must be more than 0.'],
  ['start_agent', { prompt: 'x', role: 'r'.repeat(41) }, '"role": must have at most 40 characters.'],
  ['run_round', { members: [member('a')] }, '"members": must have at least 2 items.'],
  ['decide_answers', { round_id: 'r', decisions: { a: 'private', A: 'publish' } }, '"a" is given twice'],
])('%s refuses %j in plain words', (tool, input, words) => expect(() => parseCall(tool, input)).toThrow(words));

test.each([
  [{ meeting_members: 'claude,codex' }, 'such as ["claude", "codex"]'],
  [{ posts: { 'worker-hard': 'codex' } }, 'such as {"provider": "codex"}'],
  [{ providers: { codex: { models: 'a' } } }, '["one", "two"]'],
  [{ providers: { codex: { task: 'a' } } }, '{"model": …}'],
  [{ providers: { codex: {} }, meeting_members: ['codex', 'nobody'] }, /^(?!.*codex.*codex).*Use some of/],
])('the settings %j are refused with a mend', (settings, words) =>
  expect(() => parseSettings(JSON.stringify(settings))).toThrow(words),
);

test.each(['claude-code', 'Claude Code', 'claudecode'])('%s is taken for claude', (typed) =>
  expect(didYouMean(typed, ['opencode', 'codex', 'claude', 'pi'])).toContain('"claude"'),
);

test('next does not offer what an empty diff or list rules out', () => {
  expect(afterWorktree({ diff: '', files: [], total: 0 })).not.toContain('Merge it');
  expect(afterWorktree({ worktrees: [], total: 0 })).not.toContain('invocation_id');
});
