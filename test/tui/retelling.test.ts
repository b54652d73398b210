import { expect, test } from 'vitest';
import { retoldLink } from '../../src/client/retold-link.ts';
import { Refusal, refusals } from '../../src/protocol/refusal.ts';
import { fields, fragments, statuses } from '../../src/text/retold/fragments.ts';
import { retell, retellRefusal, sentences } from '../../src/text/retold/retell.ts';
import { steps } from '../../src/text/retold/steps.ts';
import { bossWords, hasChinese, spokenIn } from '../support/spoken.ts';

test.each(Object.keys(refusals))('the refusal %s gives the person a step, whatever its own step was', (code) => {
  expect(Object.keys(steps)).toContain(code);
  const refusal = new Refusal(code, 'Some new cause in /code/shop.', { next: 'Omit session_id and try that.' });
  const [english, chinese] = [retellRefusal(refusal, 'en'), retellRefusal(refusal, 'zh')];
  expect([english.code, english.message]).toEqual([code, 'Some new cause in /code/shop.']);
  expect(english.next).toMatch(/^\S.* .*\.$/);
  expect(english.next).not.toMatch(bossWords);
  expect(chinese.next).toMatch(hasChinese);
});

/** Source files whose messages no request from the control room can produce. */
const filesForOthers = [
  /^features\/(handover\/|history\/(events|history)|teams\/files\/find|pipelines\/briefs)/,
  /^core\/(workspaces|waits\/cancel-all|tasks\/(task-sandbox|images)|typed-answers)/,
  /^(daemon\/lifetime|git\/push)/,
];
const textsForOthers = [
  // Messages about the socket, or for a script or a seat.
  /hello|^Open another|runs in the sandbox, which|^Go on without it|run it in a terminal|no terminal on its stdin/i,
  /^Only the person can (allow|answer)|^Tell the person that prompt/,
  // Messages about arguments that the room never sends, or always sends.
  /^A new seat needs|^Give provider \(|another chat's|^To continue it|offset|belongs to task|^Take both ids/,
  /^Give group_id|^A retry runs|in seats\.$|^seats names|^A member answers once|has no cwd|absolute cwd|only opens a new meeting|omit group_id/,
  /^The action \$|^Use the action land|^No worktree was named|^base names|leave base out|^fork copies|leave fork out/,
  // Not messages: briefs, and descriptions of options.
  /^Land "|^Weigh the other answers|^The model\.|^The reasoning effort|^Gives the model/,
];
/** Messages whose final text cannot be derived from the source. */
const composed = {
  "These CLIs can: ${able.map((other) => other.id).join(', ')}. ${unmet.otherwise}": 'These CLIs can: claude, codex.',
  'Omit ${clash[0]}.': 'Omit provider_options.',
  '${provider.id} cannot start: ${JSON.stringify(command[0])} is not an executable on ${path}.':
    'pi cannot start: "pi" is not an executable on your PATH.',
  'There is no member ${JSON.stringify(unknown)} ${where}.': 'There is no member "x" in this round.',
  '${path}: ${messageOf(error)}': '/home/config.json: "x" is missing.',
  'The worktree ${cause}. Nothing was changed.': 'The worktree is in the middle of a rebase.',
};

test('every refusal of the supervisor, and every sentence on a task or its work, has a wording for the person', () => {
  const tellsOfWork =
    /^(core\/(tasks|seats|roster)|git|features\/(landing|pipelines|worktrees|messages|screens|meetings))\//;
  const spoken = spokenIn(/^(core|features|git|daemon|process|providers|settings|store|client|protocol\/ids)/).filter(
    ({ file, written, role }) =>
      (role !== 'other' || tellsOfWork.test(file)) &&
      !filesForOthers.some((each) => each.test(file)) &&
      !textsForOthers.some((each) => each.test(written)),
  );
  function isWorded(text) {
    const unknown = [];
    retell(text, 'zh', (said) => String(unknown.push(said)));
    return text.trim() !== '' && unknown.every((said) => /^running\.?$/.test(said));
  }
  const lacking = spoken.filter(
    ({ written, forms }) => !(written in composed ? [composed[written]] : forms).some(isWorded),
  );
  expect(spoken.length).toBeGreaterThan(300);
  expect(
    lacking.map(({ file, written }) => `${file}: ${written}`),
    'Add these to src/text/retold',
  ).toEqual([]);
});

test('no wording names a tool or an argument, and both languages keep the same facts', () => {
  const holes = (text) => [...new Set(text.match(/\{\w+\}/g))].sort();
  for (const [written, told] of [sentences, statuses, fields, fragments].flatMap(Object.entries)) {
    if (told === null) continue;
    const [english, chinese] = typeof told === 'string' ? [written, told] : told;
    expect(`${english} ${chinese}`, written).not.toMatch(bossWords);
    expect(holes(chinese), written).toEqual(holes(english));
    expect(holes(written), written).toEqual(expect.arrayContaining(holes(english)));
  }
});

test('every wording is reached by its own sentence, and not taken by a looser one', () => {
  const sample = (text) => text.replace(/\{(\w+)\}/g, (_, name) => (name === 'status' ? 'queued' : `<${name}>`));
  for (const [written, told] of Object.entries(sentences)) {
    const chinese = typeof told === 'string' ? told : (told?.[1] ?? '');
    expect(retell(sample(written), 'zh'), written).toBe(sample(chinese.replace('{status}', '排队中')));
  }
});

test("paths, git's output and a CLI's own words stay as they were", () => {
  const git =
    'git commit failed in /my code/v1.2: fatal: no. Really?\n\n  hint: the job is running.  \nThe job is running.';
  expect(retell(git, 'en')).toBe(git);
  expect(retell('Install the newest release. Omit the flag.', 'zh')).toBe('Install the newest release. Omit the flag.');
  expect(retell(git, 'zh')).toBe(
    git.replace('git commit failed in /my code/v1.2: ', 'git commit 在 /my code/v1.2 中失败：'),
  );
  expect(retell('"/a. b/$& {path}" does not exist, or is not a folder. Create it, or give another cwd.', 'zh')).toBe(
    '"/a. b/$& {path}" 不存在，或不是目录。请创建它，或换一个目录。',
  );
  expect(retell('429 Too Many Requests\nContinue this thread with its session_id once the limit resets.', 'en')).toBe(
    '429 Too Many Requests\nContinue this seat once the limit resets.',
  );
});

test('a cause within a cause is retold, however deep a text nests them', () => {
  expect(retell('Member a: The argument "max_cost_usd": must be more than 0.', 'zh')).toBe(
    '成员 a：“费用上限”须大于 0。',
  );
  expect(retell(`${'Member a: '.repeat(1900)}x`, 'zh')).toMatch(/^成员 a：成员 a：.*Member a: x$/);
});

test('a step that the room does not know is kept, and in Chinese comes after one that it does', () => {
  const refusal = new Refusal('git_failed', 'Git is upset.', { next: 'Run `git gc`. Pass force_gc: true.' });
  expect(retellRefusal(refusal, 'en').next).toBe('Run `git gc`.');
  expect(retellRefusal(refusal, 'zh').next).toBe('请解决这个问题，然后重试。 Run `git gc`.');
});

test("the link retells the supervisor's words in the language of the moment, and never a seat's words or an export", async () => {
  const said = 'Cancelled by the person.';
  const error = { code: 'cancelled', message: said };
  const record = {
    error,
    output: said,
    held: { message: said, refusal: said },
    events: [
      { type: 'notice', text: said },
      { type: 'text', text: said },
      { type: 'decision', summary: said, rule: said },
    ],
    ask: { input: { warnings: [said], error } },
  };
  let language = 'en';
  const link = retoldLink({ request: async () => structuredClone(record) }, () => language);
  const shown = await link.request('show', { id: 'a' });
  const toldAs = (words) => ({
    ...record,
    error: { ...error, message: words },
    held: { message: said, refusal: words },
    events: [{ type: 'notice', text: words }, record.events[1], { ...record.events[2], rule: words }],
  });
  expect(shown).toEqual(toldAs('Cancelled by you.'));
  language = 'zh';
  expect(shown).toEqual(toldAs('已由你取消。'));
  expect(await link.request('show', { id: 'a', masked: true })).toEqual(record);
});
