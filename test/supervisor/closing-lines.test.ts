import { expect, test } from 'vitest';
import { completionWarnings, parseClosingLines } from '../../src/core/tasks/closing-lines.ts';

test.each([
  ['Status: done\nNot covered: none', 'done', undefined],
  ['Text.\r\n\r\nstatus: Not Done\r\nnot covered: all of it\r\n', 'not_done', 'all of it'],
  ['**Status:** partial\n**Not covered:** the tests', 'partial', 'the tests'],
  ['- **Status**: `done`.\n- **Not covered**: None.', 'done', undefined],
  ['**Status: partial**\n**Not covered: macOS**', 'partial', 'macOS'],
  ['```\nStatus: partial\nNot covered: docs\n```', 'partial', 'docs'],
  ['Status: partial\nNot covered:\n- docs\n- macOS', 'partial', '- docs\n- macOS'],
  ['Not covered: docs\nStatus: partial', 'partial', 'docs'],
  ['Status: done. Not covered: docs', 'done', 'docs'],
  ['完成状态:部分\n未覆盖:测试', 'partial', '测试'],
  ['**完成状态**: 完成\n**未覆盖**: 无', 'done', undefined],
  ['完成状态\uff1a未做\n未覆盖\uff1a全部', 'not_done', '全部'],
  ['Status: partial\nNot covered: docs\nThen I did those too.\nStatus: done\nNot covered: none', 'done', undefined],
  ['Status: partial\nNot covered: docs\nThen I did those too.\nStatus: done', 'done', undefined],
  ['Status: done | Not covered: nothing', 'done', undefined],
  ['**Status:** partial / **Not covered:** docs', 'partial', 'docs'],
  ['Status: completed', 'done', undefined],
  ['Status: Partially complete - Not covered: docs', 'partial', 'docs'],
  ['Status: not completed', 'not_done', undefined],
  ['Status: done|partial|not done', 'missing', undefined],
  ['Status: done | partial | not done | Not covered: …', 'missing', undefined],
  ['The HTTP status: done with', 'missing', undefined],
  ['', 'missing', undefined],
])('%j', (answer, status, not_covered) => expect(parseClosingLines(answer)).toEqual({ status, not_covered }));

test('a status short of done with nothing left over is warned of', () => {
  expect(completionWarnings({ status: 'partial' })).toHaveLength(1);
  expect(completionWarnings({ status: 'partial', not_covered: 'docs' })).toEqual([]);
});
