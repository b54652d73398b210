import { expect, test } from 'vitest';
import { keyPath } from '../../src/settings/change-settings.ts';

test.each([
  ['~/my.shop', []],
  ['~/my.shop', ['check']],
  ['~/my.shop', ['land', 'squash']],
  ['~/my.shop', ['rules', 'allow']],
  ['~/my.shop', ['worktree', 'misspelt']],
  ['~/deno.land', ['allow']],
  ['~/deno.land', ['rules', 'allow']],
  ['~/spell.check', ['worktree', 'setup']],
])('the project %s is told from its key %j', (project, keys) => {
  expect(keyPath(['projects', project, ...keys].join('.'))).toEqual(['projects', project, ...keys]);
});
