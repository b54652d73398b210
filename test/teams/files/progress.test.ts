import { expect, test } from 'vitest';
import { pages } from '../../../src/features/teams/files/pages.ts';
import { withProgress } from '../../../src/features/teams/files/progress.ts';

const row = (node, standing, more = {}) => ({ node, title: `Build ${node}`, standing, ...more });
const updated = (text, rows, language = 'en') => withProgress({ path: 'docs/progress.md', text }, rows, language);

test.each(['en', 'zh'])('the first node takes the place of what set-up said about no nodes, in %s', (language) => {
  const text = updated(`${pages[language].progress}\n\n## Notes\n`, [row('a', 'open')], language);
  expect(text.match(/^- .*/gm)).toEqual([language === 'en' ? '- Open: `a` Build a' : '- 未结束：`a` Build a']);
  expect(text).toMatch(/\n\n- .*\n\n## Notes\n$/);
  expect(updated(text, [row('a', 'open')], language)).toBe(text);
});

test('only the label of a line changes, so what people wrote stays', () => {
  const page = (label, more) =>
    `## Team\r\n\r\n- Phase: beta.\r\n* ${label}: \`a\` Ask Ann first\r\n  - her number\r\n${more}\r\nMine.\r\n\r\n## Later\r\n\r\n- Open: \`b\`\r\n`;
  expect(updated(page('Open', ''), [row('a', 'released'), row('b', 'dropped', { reason: 'No\n## time' })])).toBe(
    page('Released', '- Dropped: `b` Build b (Dropped: No ## time)\r\n'),
  );
});

test.each([
  ['', '# Progress\n\n## Team\n\n- Open: `a` Build a\n'],
  ['Mine.', 'Mine.\n\n## Team\n\n- Open: `a` Build a\n'],
  ['## Team\nMine.\n\n## Later\n', '## Team\nMine.\n\n- Open: `a` Build a\n\n## Later\n'],
  ['## Team\n\n- Open: `old` x', '## Team\n\n- Open: `old` x\n- Open: `a` Build a\n'],
  ['## Team\n```\n- Open: `a`\n', '## Team\n```\n- Open: `a`\n\n```\n\n- Open: `a` Build a\n'],
])('a page that was rewritten gets the list again: %j', (before, after) => {
  expect(updated(before, [row('a', 'open')])).toBe(after);
});
