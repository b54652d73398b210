import { describe, expect, test } from 'vitest';
import { card, ended, numbered, prompt, toRun } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

const down = '\x1b[B';
const pasted = (text) => `\x1b[200~${text}\x1b[201~`;

/** A room whose prompts are p1, p2 and so on, with the first one's keys live. */
async function asked(asks, options = {}) {
  const room = await stagedRoom({ tasks: [card('a')], ...options });
  await room.publish({ opened: asks.map((ask, index) => prompt(`p${index + 1}`, ask)) });
  await room.settle();
  return room;
}

describe('what the dialog shows', () => {
  test('who asks, where, the command, and every other field of the input', async () => {
    const room = await asked([toRun('make', { run_in_background: true, writable_root: '/code/shop' })]);
    expect(room.text()).toMatch(/codex · worker asks to run.*\n.*\$ make +│\n.*in \/code\/shop/);
    expect(room.text()).toContain('run_in_background: true');
    expect(room.text()).toContain('writable_root: /code/shop');
    expect(room.text()).not.toContain('command:');
  });

  test('an edit as its files and its diff, and any other tool as its input', async () => {
    const action = { type: 'edit', paths: ['/etc/hosts'], diff: '-old\n+new\n' };
    const room = await asked([
      { kind: 'permission', tool_name: 'Edit', input: { file_path: '/etc/hosts', new_string: 'new' }, action },
      { kind: 'permission', tool_name: 'Fetch', input: { headers: { a: 1 } }, action: { type: 'other' } },
    ]);
    expect(room.text()).toMatch(/› \/etc\/hosts.*\n.*in \/code\/shop.*\n.*-old.*\n.*\+new/);
    await room.press('n');
    expect(room.text()).toMatch(/asks to use Fetch[^]*headers: \{"a":1\}/);
  });

  test('a small edit whole and in colour in the smallest room, with its file named once', async () => {
    const diff = '--- /code/a\n+++ /code/a\n@@ -1 +1 @@\n-old\n+new\n';
    const action = { type: 'edit', paths: ['/code/a'], diff };
    const room = await asked([{ kind: 'permission', tool_name: 'Edit', input: {}, action }], { columns: 60, rows: 15 });
    expect(room.text()).toMatch(/› \/code\/a.*\n.*in \/code\/shop.*\n.*@@.*\n.*-old.*\n.*\+new.*\n.*y allow/);
    expect(room.raw()).toMatch(/196m-[^]*28m\+/);
  });

  test("the supervisor's own question in the person's language, and a seat's as it was asked", async () => {
    const ask = {
      kind: 'permission',
      tool_name: 'wider permissions',
      input: { 'its tier': 'ask' },
      action: { type: 'other' },
    };
    const opened = [{ ...prompt('p1', ask), source: 'widen' }, prompt('p2', ask)];
    const room = await stagedRoom({ tasks: [card('a')], opened, settings: { language: 'zh' } });
    expect(room.text()).toMatch(/更宽的权限[^]*它的级别: ask/);
    await room.pressEach('', 'n');
    expect(room.text()).toMatch(/wider permissions[^]*its tier: ask/);
  });

  test('control, escape, bidirectional and invisible characters as marks', async () => {
    const room = await asked([toRun('ls\r\x1b[2Krm\u202e\u200b x')]);
    expect(room.text()).toContain('$ ls␍␛[2Krm‹U+202E›‹U+200B› x');
  });

  test('a wrapped row apart from a new line', async () => {
    const room = await asked([toRun(`echo ${'a'.repeat(50)} wrapped\nsecond`)], { columns: 60 });
    expect(room.text()).toMatch(/│ ↳ .*wrapped.*\n│ {3}second/);
  });

  test.each([
    ['many lines', numbered(60, 'echo'), 'echo 60'],
    ['a tail behind spaces', `ls${' '.repeat(3000)}; rm -r src`, 'rm -r src'],
    ['megabytes', `echo ${'word '.repeat(1_000_000)}; halt`, 'halt'],
  ])('a command with %s must be opened before it can be allowed', async (_, command, tail) => {
    const room = await asked([toRun(command)], { columns: 60, rows: 15 });
    expect(room.text()).toContain('does not fit');
    expect(room.text()).not.toContain('y allow');
    await room.press('y');
    expect(room.answers).toEqual([]);

    await room.press('v');
    expect(room.text()).toContain('more below');
    await room.press('G');
    expect(room.text()).toContain(tail);
    await room.settle();
    await room.press('y');
    expect(room.answers).toEqual([{ id: 'p1', decision: 'allow' }]);
  });
});

describe('when keys count', () => {
  test('only once a prompt has stood, which the dialog shows', async () => {
    const room = await asked([]);
    await room.publish({ opened: [prompt('p1', toRun('make'))] });
    await room.pass(200);
    expect(room.text()).toContain('one moment');
    await room.pass(200);
    expect(room.text()).toContain('y allow');
  });

  test('a second prompt neither replaces nor unsettles the first, and settles in its turn', async () => {
    const room = await asked([toRun('first')]);
    await room.publish({ opened: [prompt('p2', toRun('second'))] });
    expect(room.text()).toContain('1 more waiting');
    await room.press('y');
    expect(room.text()).toContain('$ second');
    await room.press('y');
    expect(room.answers).toEqual([{ id: 'p1', decision: 'allow' }]);
    await room.settle();
    await room.press('n');
    expect(room.answers.at(-1)).toEqual({ id: 'p2', decision: 'deny' });
  });

  test.each([
    [{ decision: 'withdrawn', by: 'supervisor' }, 'codex: withdrawn'],
    [{ decision: 'allow', by: 'boss' }, 'codex: allowed by the boss'],
  ])('a prompt closed elsewhere leaves with a word, and its successor settles: %o', async (how, word) => {
    const room = await asked([toRun('first'), toRun('second')]);
    await room.publish({ closed: [{ prompt_id: 'p1', ...how }] });
    expect(room.text()).toContain(word);
    await room.press('y');
    expect(room.answers).toEqual([]);
  });

  test.each([250, 500, 660])('a key held with a repeat delay of %i ms answers one prompt', async (delay) => {
    const room = await asked([toRun('one'), toRun('two'), toRun('three')]);
    await room.press('y');
    await room.pass(delay - 60);
    for (let repeat = 0; repeat < 40; repeat++) await room.press('y');
    expect(room.answers).toHaveLength(1);
  });

  test('a prompt has not stood while the terminal has not taken it', async () => {
    const room = await asked([]);
    const resume = room.stall();
    await room.publish({ opened: [prompt('p1', toRun('make'))] });
    await room.settle();
    resume();
    await room.press('y');
    expect(room.answers).toEqual([]);
  });

  test('not just after a resize, nor in a window too small to show the prompt', async () => {
    const room = await asked([toRun('make')]);
    await room.resize(90, 30);
    await room.press('y');
    await room.resize(40, 10);
    await room.settle();
    expect(room.text()).toContain('1 prompt waiting');
    await room.press('y');
    expect(room.answers).toEqual([]);
  });

  test.each([
    ['a paste', [pasted('y')]],
    ['a paste that arrives in pieces', ['\x1b[20', '0~', 'y', '\x1b', '[201~']],
    ['a paste with an end marker of its own', [pasted('\x1b[201~y')]],
    ['an unmarked paste', ['rm -r any\r']],
    ['a letter among other keys', ['jy']],
    ['words typed into the wrong window', [...'why not']],
    ['a word whose letters are all keys', [...'by']],
  ])('%s answers nothing', async (_, reads) => {
    const room = await asked([toRun('make')]);
    for (const read of reads) await room.press(read);
    expect(room.answers).toEqual([]);
    await room.settle();
    await room.press('y');
    expect(room.answers).toHaveLength(1);
  });

  test('one key twice in a read answers once', async () => {
    const room = await asked([toRun('one'), toRun('two')]);
    await room.press('yy');
    expect(room.answers).toEqual([{ id: 'p1', decision: 'allow' }]);
  });
});

describe('the queue', () => {
  test('skipping sends a prompt to the back, and sets the only one aside until tab', async () => {
    const room = await asked([toRun('one'), toRun('two')]);
    await room.press('s');
    await room.settle();
    await room.press('n');
    await room.settle();
    expect(room.text()).toContain('$ one');
    await room.press('s');
    expect(room.text()).not.toContain('$ one');
    await room.press('\t');
    expect(room.text()).toContain('$ one');
    expect(room.answers).toEqual([{ id: 'p2', decision: 'deny' }]);
  });

  test('a refused answer says why, and can be given again', async () => {
    const room = await asked([toRun('make')]);
    room.refuseAnswers(new Error('The disk is full.'));
    await room.press('y');
    expect(room.text()).toContain('The disk is full.');
    await room.settle();
    expect(room.text()).toContain('y allow');
  });
});

describe('the text box', () => {
  test('edits by character and by word, and takes a paste whole at the cursor', async () => {
    const room = await asked([toRun('make')]);
    await room.press('r');
    for (const keys of ['use oops', '\x17', '缓存👍🏽', '\x7f', ' q?', '\x1bb', pasted('one\ry\rthree ')])
      await room.press(keys);
    expect(room.answers).toEqual([]);
    await room.press('\r');
    expect(room.answers).toEqual([{ id: 'p1', decision: 'deny', reason: 'use 缓存 one\ny\nthree q?' }]);
  });

  test('keeps taking the typing when its prompt is answered elsewhere', async () => {
    const room = await asked([toRun('first'), toRun('second')]);
    await room.press('r');
    await room.publish({ closed: [{ prompt_id: 'p1', decision: 'allow', by: 'boss' }] });
    await room.settle();
    await room.press('y');
    expect(room.text()).toMatch(/Reason: y[^]*has closed[^]*allowed by the boss/);
    await room.press('\r');
    expect(room.text()).toContain('$ second');
    await room.press('y');
    expect(room.answers).toEqual([]);
  });

  test('keeps its text through a reconnect', async () => {
    const room = await asked([toRun('make')]);
    await room.press('r');
    await room.press('later');
    await room.setLink({ state: 'lost' });
    await room.setLink({ state: 'connected' });
    await room.publish({ reset: true, opened: [prompt('p0', toRun('other')), prompt('p1', toRun('make'))] });
    await room.press('\r');
    expect(room.answers).toEqual([{ id: 'p1', decision: 'deny', reason: 'later' }]);
  });

  test('closes on escape and sends nothing', async () => {
    const room = await asked([toRun('make')]);
    await room.press('r');
    await room.press('\x1b');
    await room.settle();
    expect(room.text()).toContain('y allow');
    expect(room.answers).toEqual([]);
  });
});

describe('questions', () => {
  const options = [{ label: 'Redis', description: 'shared' }, { label: 'Memory' }, { label: 'Disk' }];
  const questions = [
    { question: 'Which one?', options },
    { question: 'Which ones?', options, multi_select: true },
    { question: 'Why?', options: [] },
  ];

  test('single, multiple and free text are answered in turn and sent together', async () => {
    const room = await asked([{ kind: 'question', questions }]);
    expect(room.text()).toMatch(/question 1 of 3[^]* 1 Redis — shared/);
    for (const keys of ['y', '\r', `${down}\r`, ' 3', '\r', '\r', 'speed\r']) {
      await room.press(keys);
      await room.settle();
    }
    const answers = { 'Which one?': ['Memory'], 'Which ones?': ['Redis', 'Disk'], 'Why?': ['speed'] };
    expect(room.answers).toEqual([{ id: 'p1', decision: 'answer', answers }]);
  });

  test('one takes no digit, j or k until it is entered, and tab moves on from a skipped one', async () => {
    const ask = { kind: 'question', questions: questions.slice(0, 1) };
    const room = await stagedRoom({ tasks: [card('a'), ended('b', 'failed')], opened: [prompt('p', ask)] });
    await room.pressEach('2');
    expect(room.text()).not.toContain('NEEDS YOU');
    await room.pressEach('1', 'j');
    expect(room.listed()).toContain('▸✗ Task b failed now•');
    await room.pressEach('k', 's', '\t');
    expect(room.listed()).toContain('▸✗ Task b failed now•');
    await room.pressEach('\t', '\r', '\x1b', 'j', 'k');
    expect(room.answers).toEqual([]);
    await room.press('\r');
    await room.press('2');
    expect(room.answers).toEqual([{ id: 'p', decision: 'answer', answers: { 'Which one?': ['Memory'] } }]);
    expect(room.text()).toContain('Answered: Memory');
  });

  test('a held enter does not run through them', async () => {
    const room = await asked([{ kind: 'question', questions }]);
    for (const step of [1, 2]) {
      await room.press('\r');
      await room.pass(500);
      for (let repeat = 0; repeat < 30; repeat++) await room.press('\r');
      expect(room.text()).toMatch(new RegExp(`question ${step} of 3[^]*▸ 1`));
      await room.settle();
    }
  });

  test('options that do not fit are chosen on the whole screen, which follows the cursor', async () => {
    const many = numbered(30, 'option').split('\n');
    const ask = { kind: 'question', questions: [{ question: 'Which?', options: many.map((label) => ({ label })) }] };
    const room = await asked([ask], { columns: 60, rows: 15 });
    await room.press('\r');
    await room.settle();
    await room.press(down.repeat(24));
    expect(room.text()).toContain('▸ 25 option 25');
    await room.press('\r');
    expect(room.answers).toEqual([{ id: 'p1', decision: 'answer', answers: { 'Which?': ['option 25'] } }]);
  });
});

describe('always here', () => {
  async function offered(command, options = {}) {
    const room = await stagedRoom({ tasks: [card('a')], replies: { answer: () => ({}) }, ...options });
    await room.publish({ opened: [{ ...prompt('p1', toRun(command)), always_in: '/code/shop' }] });
    return room;
  }

  test('has the rules of y: not too early, not pasted, not among other keys, not unseen', async () => {
    const room = await offered(numbered(60, 'echo'));
    await room.settle();
    await room.press('a');
    await room.settle();
    await room.press('v');
    await room.press('a');
    for (const keys of [pasted('a'), 'ja']) {
      await room.settle();
      await room.press(keys);
    }
    expect(room.requests).toEqual([]);
    await room.settle();
    await room.press('aa');
    expect(room.requests).toMatchObject([['answer', { prompt_id: 'p1', decision: 'allow', always: true }]]);
  });

  test('fits the smallest room with every other key, and names its folder', async () => {
    const room = await offered('make', { columns: 60, rows: 15 });
    await room.settle();
    expect(room.text()).toMatch(/y allow +n deny +r reason +a always here +v view +s skip │\n.*here: \/code\/shop/);
  });

  test('offers a pattern only while it is in view, and a long one never stands in the way of y', async () => {
    const room = await stagedRoom({ tasks: [card('a')], replies: { answer: () => ({}) }, columns: 60, rows: 15 });
    const patterns = Array.from({ length: 20 }, (_, index) => `make t${index} *`);
    await room.publish({ opened: [{ ...prompt('p1', toRun('make')), always_in: '/code/shop', patterns }] });
    await room.settle();
    expect(room.text()).toMatch(/y allow/);
    expect(room.text()).not.toContain('Pattern');
    await room.press('H');
    expect(room.requests).toEqual([]);
  });

  test('does nothing where it is not offered', async () => {
    const room = await asked([toRun('make')]);
    await room.press('a');
    expect([room.requests, room.answers]).toEqual([[], []]);
  });
});
