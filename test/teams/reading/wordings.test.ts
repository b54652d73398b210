import { expect, test } from 'vitest';
import { reportsOn } from './hand-in.ts';

const work = {
  related_task: 'export',
  status: 'done',
  decision: 'none',
  summary: 'It exports.',
  Outputs: '- src/export.js',
  Verification: 'All 9 tests pass.',
  'Not verified': 'Safari',
  'Mistakes check': 'none apply',
};
const audit = {
  ...work,
  Result: 'pass',
  'Layers verified': 'engine, interface',
  'Exit reached': 'Clicked Export, and the CSV downloaded.',
  Probes: '- no orders: a notice\n- a comma: quoted',
  'Layers not covered': 'worker',
  Findings: 'None',
};

/** Keys in lower case go in the front matter, and the others are parts. */
function reportOf(values) {
  const entries = Object.entries(values).filter(([, text]) => text !== undefined);
  const front = entries.flatMap(([key, text]) => (/^[a-z]/.test(key) ? `${key}: ${text}\n` : []));
  const parts = entries.flatMap(([key, text]) => (/^[a-z]/.test(key) ? [] : `## ${key}\n${text}\n`));
  return `---\n${front.join('')}---\n${parts.join('')}`;
}

const wordings = [
  ['work', 'Notes', 'asks_person', ['Decision needed: which library to take']],
  [
    'audit',
    'Findings',
    'sent_back',
    [
      '- P3 naming\n  - P1 data is lost',
      'P1: the button no longer works',
      'P3 naming. Overall: FAIL',
      'P3 命名问题，总体不通过',
      '- P0: the data is gone after reload',
      'P1: fixed delimiter ignores the locale',
      'The old bug is fixed, new P1: crash',
      'No header row (P2)',
      'P1: none of the rows are exported',
      'P2 no error is shown',
      'None. But one P1 remains.',
      '**Finding 2 (P0):** x',
      'P1 from last audit: not fixed',
      '上轮 P1 未修复',
      '上轮 P1 已修复；新发现 P2：表头缺失',
      '### P1\nIt loses rows',
      '| P0 | 0 |\n| P1 | 2 |',
      'P0: 0, P1: 1, P2: 0',
      'P1 should be fixed before release',
      'P1 (will be fixed in the next node)',
      'Severity: high. Rows are dropped',
      '无 P0 问题，有一个 P1',
      'It is slow',
      '- High: rows dropped',
      'P1, resolved for commas only',
      'p1 crash',
      'P-1 crash',
      'Ｐ１ 崩溃',
      'The P1 from the last audit is fixed. The header is missing (P2).',
      'None blocking, one P2',
      '未发现 P0，P1 一个：丢行',
      '- [x] P1 comma bug, deferred',
      'P1 dialog is closed too early',
      'None so far, I only got through half',
    ],
  ],
  [
    'audit',
    'Findings',
    'goes_on',
    [
      'None. Both failure paths behave correctly.',
      '未发现 P0/P1/P2 问题',
      'The P1 from the last audit is fixed',
      '- The P1 from the last audit is fixed\n- P3 naming',
      'No P0, P1 or P2 findings.',
      'P0: 0, P1: 0, P2: 0, P3: 1',
      '上一轮的 P1 已修复，无新问题',
      '### P0\nNone\n### P1\nNone\n### P3\n- naming',
      'Nothing to report',
      '(none)',
      'N/A',
      '没有发现问题。',
      '无阻塞性问题',
      'All clear.',
      'Zero findings',
      '~~P1 comma bug~~ fixed in this round',
      "Last round's P2 no longer reproduces.",
      'I found nothing wrong.',
      '✅ No issues found',
      'No blockers.',
      '一切正常',
      '- P3: the label could be shorter, but that is taste',
      'P0/P1/P2：均无',
      '之前的 P1（逗号错列）复测通过',
      'Fixed: the P1 about commas.',
      'Clean run.',
    ],
  ],
  [
    'audit',
    'Result',
    'sent_back',
    [
      'overall FAIL',
      'pass\n\nOverall: FAIL',
      'PASS (engine), FAIL (interface)',
      'conditional pass',
      '部分通过',
      '基本通过',
      '有条件通过',
      'Pass?',
      '❌',
      'not passed yet',
      'pass/fail',
      'mostly passes',
      '通过（界面未测）',
      'Passed unit tests only',
      'TBD',
      'PASS - overall FAIL',
      'pass with conditions',
      'pass with a P2',
    ],
  ],
  [
    'audit',
    'Result',
    'goes_on',
    [
      '✅ PASS',
      '**PASS**',
      'Pass.',
      '`pass`',
      '通过 ✅',
      'PASSED – no findings',
      '✔️ 通过',
      '测试通过',
      'Result: PASS',
      'Overall: pass',
      'PASS. Both failure paths behave.',
      '🟢 Pass',
      '通过，可以放行',
      'Pass (0 findings)',
    ],
  ],
  [
    'audit',
    'Exit reached',
    'sent_back',
    [
      'Not reached',
      'No',
      '未到达',
      '没有走到',
      'Could not get to the page',
      'Never got there',
      'N/A',
      'Unable to open the orders page',
      'The page did not load',
      '❌',
      'Blocked by login',
      '未能验证',
      '页面打不开',
      'Not attempted',
      'Skipped',
      'Only via curl',
      'No - server would not start',
      'Partially',
      "Didn't get that far",
      '未触达',
      'The exit was not exercised',
      'TBD',
      'nope',
    ],
  ],
  [
    'audit',
    'Exit reached',
    'goes_on',
    [
      'Yes',
      'Reached: the CSV downloads with no errors.',
      '已到达，下载正常',
      'Clicked Export, waited 1 s, the file opened in Excel',
      '是，点击后下载了 orders.csv，没有乱码',
    ],
  ],
  [
    'audit',
    'Layers verified',
    'sent_back',
    [
      'engine, 界面（未测）',
      '- engine: ok\n- interface: 未测',
      '| 层级 | 结果 |\n|---|---|\n| 引擎 | 通过 |\n| 界面 | 未测 |',
      'engine (interface not tested)',
      '- [x] engine\n- [ ] interface',
      'engine ✅ interface ❌',
      'engine; interface: skipped',
      'engine; not the interface',
      '引擎；界面没测',
      'engine; UI untested',
      'engine\ninterface: -',
      'engine\ninterface: no',
      'engine; interface: TODO',
      '引擎、服务（界面层未覆盖）',
      'engine only, no interface',
      '引擎；界面：—',
      'engine; interface left out',
      '引擎通过，界面待验证',
    ],
  ],
  [
    'audit',
    'Layers verified',
    'goes_on',
    [
      'engine, interface',
      '- engine: ok\n- interface: clicked Export, no errors\n- worker: 未测',
      '| 层级 | 结果 |\n|---|---|\n| 界面 | 通过 |\n| 打包 | 未测 |',
      'engine, interface (worker not tested)',
      '界面、引擎',
      'engine ✅ interface ✅ worker ❌',
      'Browser, API',
    ],
  ],
  [
    'work',
    'status',
    'sent_back',
    ['failed', 'partial', 'done (mostly)', 'in progress', '', 'done, but tests fail', '未完成', 'done?', 'ready'],
  ],
  ['work', 'status', 'goes_on', ['Done', '✅ done', 'completed', '已完成', 'DONE.', '"done"']],
  [
    'work',
    'decision',
    'asks_person',
    [
      'new dependency (papaparse)',
      '???',
      'We need to choose a library',
      '是否引入 papaparse',
      'none of the options is free',
      'None, but please confirm the scope',
      'no, unless you mind',
    ],
  ],
  [
    'work',
    'decision',
    'goes_on',
    ['None.', '无', 'n/a', 'none needed', 'None. This is a plain fix.', '无需决策', 'none (routine change)'],
  ],
  [
    'work',
    'Verification',
    'sent_back',
    [
      'Fixed the header. 3 tests fail.',
      'With no orders it crashes.',
      '无订单时导出崩溃',
      '7 passed, 2 failed',
      'Tests: 2 failed, 7 passed',
      'I did not run anything.',
      'Not run',
      'None',
      '测试没跑',
      '2 个用例失败',
      'The old module is gone and the build is broken.',
      'Could not run the tests',
      '```\nTests  2 failed | 7 passed\n```',
      '8/9 tests pass',
      'Before I finish: the tests fail',
    ],
  ],
  [
    'work',
    'Verification',
    'goes_on',
    [
      '9 passed, 0 failed',
      'The test failed at first; after the fix it passes.',
      'No failures.',
      '9/9 pass',
      '无失败用例',
      'The export no longer crashes on an empty list.',
      'Fixed the crash on empty lists. All tests pass.',
      '修复了空列表崩溃的问题，测试全部通过',
    ],
  ],
  [
    'work',
    'Outputs',
    'goes_on',
    [
      '- src/old-export.js (deleted)',
      'I added the exporter in src/export.js and its tests.',
      '新增了 src/export.js 文件',
      '- `src/export.js`: uses Node.js streams\n- and/or nothing else',
    ],
  ],
  [
    'work',
    'summary',
    'goes_on',
    ['"Export" now works.', '[export] works', 'Export: done: all good', "'Export' works, it's done"],
  ],
  [
    'blind_review',
    'answer',
    'sent_back',
    [
      'I could not review this, the sandbox denied it.\nStatus: not done',
      '**Finding 2 (P0):** data loss\nVerdict: pass',
      'Fine.\nVerdict: pass\nStatus: not done',
      'Looks good.',
      '> Verdict: pass',
      '```\nVerdict: pass\n```',
      'Verdict: fail\nVerdict: pass',
      '',
    ],
  ],
  [
    'blind_review',
    'answer',
    'goes_on',
    [
      'No findings.\nVerdict: pass',
      '**Verdict:** ✅ PASS',
      'No findings. Verdict: pass',
      '## Verdict\npass',
      'P3 naming\n\n结论：通过',
      'Verdict: pass\nStatus: done\nNot covered: did not run the tests',
    ],
  ],
  ['work', 'status', 'blocked', ['Blocked', '遇到阻断', 'blocked: no key for the API', '受阻']],
  ['work', 'related_task', 'goes_on', ['export (CSV export)', 'CSV export (export)', '`export`', 'other, export']],
  ['work', 'related_task', 'sent_back', ['export-2', 'orders (after export)']],
];

test.for(wordings)('%s: what stands as %s leads to %s', async ([kind, key, led, texts]) => {
  const handIn = await reportsOn('export');
  const others = [];
  for (const text of texts) {
    const report = kind === 'blind_review' ? text : reportOf({ ...(kind === 'work' ? work : audit), [key]: text });
    const got = await handIn({ kind, marks: key === 'Layers verified' ? ['interface'] : [], text: report });
    if (got !== led) others.push([text, got]);
  }
  expect(others).toEqual([]);
});

test.for([
  ['in a fence', (text) => `\`\`\`yaml\n${text.replace('---\n##', '---\n```\n##')}`],
  ['in a fence with no rules', (text) => text.replace('---', '```yaml').replace('---', '```')],
  ['all in a fence', (text) => `\`\`\`markdown\n${text}\`\`\`\n`],
  ['below a line of text', (text) => `Here is my report.\n\n${text}`],
  [
    'with headings in both languages',
    (text) => text.replace('Outputs', 'Outputs / 产出').replace('Probes', '探针 Probes'),
  ],
  [
    'with headings of its own',
    (text) => text.replace('Exit reached', 'At the exit').replace('Findings', 'Issues found'),
  ],
  ['with underlined headings', (text) => text.replace(/## (.*)/g, '\n$1\n---')],
  ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
])('a report %s reads the same', async ([, dress]) => {
  const handIn = await reportsOn('export');
  const led = (values) => handIn({ kind: 'audit', text: dress(reportOf({ ...audit, ...values })) });
  expect([await led({}), await led({ Findings: '- P1 It loses rows' })]).toEqual(['goes_on', 'sent_back']);
});

test('a failed audit goes to the person only for a trade-off, and a fail needs a finding', async () => {
  const handIn = await reportsOn('export');
  const led = (values) =>
    handIn({ kind: 'audit', text: reportOf({ ...audit, Result: 'fail', Findings: 'P1 It loses rows', ...values }) });
  expect(await led({ 'Trade-off': 'None. This is a plain fix.' })).toBe('fails');
  expect(await led({ 'Trade-off': 'None, unless we drop old browsers' })).toBe('fails_with_trade_off');
  expect(await led({ Findings: 'None' })).toBe('sent_back');
  expect(await led({ verdict: 'pass' })).toBe('sent_back');
});

test('an interface that is marked as not tested stops a node that the person runs', async () => {
  const handIn = await reportsOn('export');
  const led = (layers) =>
    handIn({ kind: 'audit', marks: ['runnable'], text: reportOf({ ...audit, 'Layers verified': layers }) });
  expect([await led('引擎：已测\n界面：未测'), await led('engine')]).toEqual(['sent_back', 'goes_on']);
});

test('only the older form, which has a log receipt, may leave the decision out', async () => {
  const handIn = await reportsOn('export');
  const led = (values) => handIn({ kind: 'work', text: reportOf({ ...work, decision: undefined, ...values }) });
  expect([await led({}), await led({ 'Log receipt': 'export: built' })]).toEqual(['sent_back', 'goes_on']);
});
