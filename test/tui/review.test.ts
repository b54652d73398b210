import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../../src/protocol/refusal.ts';
import { paletteFor } from '../../src/render/palette.ts';
import { Viewport } from '../../src/render/viewport.ts';
import { unstyled, widthOf } from '../../src/text/width.ts';
import { commentsOn, unsentComments } from '../../src/tui/review/comments.ts';
import { diffContent } from '../../src/tui/review/diff-content.ts';
import { shellOf } from '../git/shell.ts';
import { office } from '../support/office.ts';
import { card, ended, numbered } from './cards.ts';
import { stagedRoom } from './staged-room.ts';
import '../input/seed.ts';

const escape = '\x1b';
const worktree = { path: '/trees/shop', branch: 'seatmux-1', base_branch: 'main' };

const fileDiff = (path, ...lines) => {
  const count = (absent) => lines.filter((line) => !line.startsWith(absent)).length;
  const hunk = `@@ -10,${count('+')} +10,${count('-')} @@`;
  return [`diff --git a/${path} b/${path}`, `--- a/${path}`, `+++ b/${path}`, hunk, lines.join('\n'), ''].join('\n');
};
const twoFiles = fileDiff('a.ts', ' keep', '-old', '+new') + fileDiff('b.ts', ' same', '+more');

/** `staged.diff` is what the supervisor returns the next time that the room reads the diff. */
async function reviewing(diff, { replies = {}, ...options } = {}) {
  const staged = { diff };
  const room = await stagedRoom({
    tasks: [ended('a', 'succeeded', { worktree, session_id: 'thread' })],
    replies: {
      review: () => ({ diff: staged.diff, base: 'abcdef012', worktree, warnings: [] }),
      message_seat: () => ({ outcome: 'started' }),
      ...replies,
    },
    ...options,
  });
  async function keys(...all) {
    for (const key of all) {
      await room.press(key);
      await room.pass(120);
    }
  }
  await keys('d');
  const sent = () => room.requests.flatMap(([method, params]) => (method === 'message_seat' ? params.message : []));
  return { ...room, staged, keys, sent };
}

describe('what a review shows', () => {
  test('the files, and numbered lines that a cursor walks by line, change and file', async () => {
    const { text, keys } = await reviewing(twoFiles);
    expect(text()).toMatch(/2 files.*Review · codex · Task a.*\+2 -1/);
    expect(text()).toMatch(/10 10 {3}keep.*\n.*11 {4}- old.*\n.* {3}11 \+ new/);
    await keys(']');
    expect(text()).toMatch(/▸ 11 {4}- old/);
    await keys('l', 'j');
    expect(text()).toMatch(/▸M b\.ts[^]*▸ 10 10 {3}same[^]*2\/2 b\.ts/);
  });

  test('the file and the line that the mouse picks, and a comment box on a second click', async () => {
    const { text, click, wheel } = await reviewing(twoFiles);
    await wheel('M a.ts  ');
    expect(text()).toContain('2/2 b.ts');
    await click('+ more');
    expect(text()).toMatch(/▸ {4}11 \+ more/);
    await click('+ more');
    expect(text()).toContain('Comment on b.ts:11');
  });

  test('hidden characters as marks, and a carriage return only where it is news', async () => {
    const diff =
      fileDiff('dos.txt', ' one\r', '+two\r') + fileDiff('mixed.txt', '-end', '+end\r', '+\x1b]0;x\x07\u202e');
    const { text } = await reviewing(diff);
    expect(text()).toMatch(/\+ two +│[^]*\+ end␍[^]*␛\]0;x␇‹U\+202E›/);
  });

  test('the end of a huge diff, all of a line that is higher than the room, and a file that was cut', async () => {
    const huge = `diff --git a/big b/big\n--- a/big\n+++ b/big\n@@ -0,0 +1,200000 @@\n${numbered(200_000, '+row')}\n`;
    const cut = fileDiff('cut.txt', '+one', '+two', '+three').slice(0, -8);
    const diff = fileDiff('wide.txt', `+${'word '.repeat(150)}tail`) + huge + cut;
    const { text, keys } = await reviewing(diff, { columns: 60, rows: 15 });
    await keys('j');
    expect(text()).not.toContain('tail');
    await keys('\x1b[6~');
    expect(text()).toContain('tail');
    await keys('G');
    expect(text()).toMatch(/200000 \+ row 200000[^]*cut\.txt[^]*over its size limit/);
  });
});

describe('side by side', () => {
  const diff = fileDiff('a.ts', ' keep', '-one', '-two', '-three', '+uno', '+dos', ' last');
  const wide = { columns: 160, rows: 45 };

  test('is how a wide room starts, and a key or a resize switches with the cursor on its line', async () => {
    const { text, keys, resize } = await reviewing(diff, wide);
    expect(text()).toMatch(
      /11 - one +│ 11 \+ uno.*\n.*12 - two +│ 12 \+ dos.*\n.*13 - three +│ +│\n.*14 +last +│ 13 +last/,
    );
    await keys(']', 'j');
    expect(text()).toMatch(/│ {2}11 - one +│▸11 \+ uno/);
    await resize(100, 30);
    expect(text()).toMatch(/- three.*\n.*▸ +11 \+ uno/);
    await keys('b', 'j');
    expect(text()).toMatch(/▸ 12 - two +│ 12 \+ dos/);
  });

  test('either side takes a comment, by key or by mouse', async () => {
    const { text, keys, click, sent } = await reviewing(diff, wide);
    await click('+ dos');
    await keys('c', 'Right', '\r');
    await click('- two');
    await keys('c', 'Left', '\r');
    expect(text()).toMatch(/\+ dos.*\n│ {5}┃ Left.*\n│ {80,}┃ Right/);
    await keys('b');
    expect(text()).toMatch(/- two.*\n.*┃ Left[^]*\+ dos.*\n.*┃ Right/);
    await keys('m', '\r');
    expect(sent()[0]).toContain('a.ts:12\n> dos\nRight');
    expect(sent()[0]).toContain('a.ts, removed line 12\n> two\nLeft');
  });

  test('the cursor stays in view through many pairs', async () => {
    const long = fileDiff('a.txt', ...numbered(90, '-old').split('\n'), ...numbered(90, '+new').split('\n'));
    const { text, keys } = await reviewing(long, { columns: 160, rows: 16 });
    for (const key of ['\x1b[6~', '\x1b[6~', 'j', '\x1b[5~', 'G', ...'k'.repeat(26), '\x1b[5~', 'k']) {
      await keys(key);
      expect(text()).toMatch(/▸ ?\d+ [-+] /);
    }
  });
});

describe('a diff for a pane', () => {
  const palette = paletteFor({});
  const rowsOf = (diff, columns) => new Viewport('start').visible(diffContent(diff, columns, palette), 10_000).rows;

  test('has headings, syntax colours and marks on the words that changed', () => {
    const rows = rowsOf(fileDiff('a.ts', ' return;', '-  wait(300, retries);', '+  wait(500, retries);'), 60);
    expect(unstyled(rows[0])).toMatch(/^M a\.ts ─+ \+1 -1$/);
    expect(rows[1]).toContain(palette.keyword('return'));
    expect(rows[2]).toContain(palette.removed_word('300'));
    expect(rows[3]).toContain(palette.added_word('500'));
  });

  test('fits any width and loses no letter', () => {
    const code = fc.array(fc.constantFrom('w', 'w'.repeat(40), ' ', '\t', '令', '"', '/*', '\x1b[2J'), {
      maxLength: 20,
    });
    const line = fc.tuple(fc.constantFrom(...'-+'), code).map(([sign, parts]) => sign + parts.join(''));
    fc.assert(
      fc.property(fc.array(line, { minLength: 1 }), fc.integer({ min: 24, max: 200 }), (lines, columns) => {
        const rows = rowsOf(fileDiff('a.ts', ...lines), columns);
        expect(rows.filter((row) => widthOf(row) > columns || unstyled(row).includes('\x1b'))).toEqual([]);
        expect(rows.join('').match(/[w令]/g)?.length).toBe(lines.join('').match(/[w令]/g)?.length);
      }),
    );
  });
});

describe('comments', () => {
  test('that are unsent are counted over all the seats of a room', () => {
    const [room, other] = [{}, {}];
    for (const seat of ['a', 'a', 'b']) commentsOn(room, seat).add({ words: 'Why?' });
    expect([unsentComments(room), unsentComments(other)]).toEqual([3, 0]);
  });

  test('are added, edited, deleted and kept, and go out as one message', async () => {
    const { text, keys, sent, settle } = await reviewing(twoFiles);
    await keys('l', 'c', 'Split this', '\r', 'G', 'c', 'Drop me', '\r', 'x');
    await settle();
    await keys('\r');
    await keys('h', ']', 'c', 'Why', '\r', 'c', ' not?', '\r', 'j', 'c', '改名', '\r', escape, 'd');
    expect(text()).toMatch(/- old.*\n.*┃ Why not\?[^]*3 comments/);
    await keys('m', '\r');
    expect(sent()).toEqual([
      [
        "Please address these comments on your changes. Paths are from the repository's top.",
        'a.ts, removed line 11\n> old\nWhy not?',
        'a.ts:11\n> new\n改名',
        'b.ts\nSplit this',
      ].join('\n\n'),
    ]);
    expect(text()).not.toContain('comments');
  });

  test('follow their line when the seat works on, and outlast it', async () => {
    const { text, keys, staged, publish, sent } = await reviewing(twoFiles);
    await keys(']', 'j', 'c', 'Moves', '\r', 'G', 'c', 'Stays', '\r');
    staged.diff = fileDiff('a.ts', '+first', ' keep', '-old', '+new');
    await publish({ tasks: [card('b', { seat_id: 'seat-a', worktree, created_at: Date.now() })] });
    expect(text()).toMatch(/On b\.ts:11, which has changed since.*\n.*Stays[^]*12 \+ new.*\n.*┃ Moves/);
    await keys('m', '\r');
    expect(sent()[0]).toMatch(/a\.ts:12\n> new\nMoves\n\nb\.ts:11\n> more\nStays$/);
  });
});

test('a long refusal can be read to its end in the smallest room', async () => {
  const refusal = new Refusal('merge_conflict', numbered(90, 'src/file').replaceAll('\n', ', '), { next: 'Mend it.' });
  const replies = { worktree: () => Promise.reject(refusal) };
  const { text, keys, settle } = await reviewing(twoFiles, { columns: 60, rows: 15, replies });
  await keys('M');
  await settle();
  await keys('\r');
  expect(text()).toMatch(/Not landed[^]*src\/file 1,[^]*more below/);
  await keys('G');
  expect(text()).toContain('Mend it.');
});

describe('landing', () => {
  /** A review in which the person has just confirmed a landing, which runs until `end` is called. */
  async function landing(worktreeReply = () => ({ invocation_id: 'landing', status: 'running' })) {
    let resolve;
    const replies = { worktree: worktreeReply, resultOf: () => new Promise((given) => (resolve = given)) };
    const room = await reviewing(twoFiles, { replies });
    await room.keys('L');
    await room.settle();
    await room.keys('\r');
    function end(result) {
      resolve(result);
      return room.pass(120);
    }
    const asked = () => room.requests.flatMap(([method, params]) => (method === 'worktree' ? params : []));
    return { ...room, end, asked };
  }
  const failedCheck = { status: 'failed', error: { code: 'check_failed', message: 'The check failed:\n1 test broke' } };

  test('a failed check shows its output, and can go back to the seat', async () => {
    const { text, keys, end, asked } = await landing();
    expect(text()).toContain('landing…');
    await end(failedCheck);
    expect(text()).toMatch(/Not landed[^]*1 test broke/);
    await keys('S');
    expect(asked()).toMatchObject([{ action: 'land' }, { action: 'land', attempts: 2 }]);
    await end({ status: 'succeeded', outcome: 'passed', landed: { branch: 'main', commit: '0123456789' } });
    expect(text()).toContain('Landed on main as 0123456. The check passed.');
  });

  test('its end does not take the keyboard from a person who is typing', async () => {
    const { text, keys, end } = await landing();
    await keys('c', 'Half');
    await end(failedCheck);
    expect(text()).toContain('Not landed: Task a');
    await keys(' Said');
    expect(text()).toContain('Half Said');
  });

  test('unfinished work is landed only by force', async () => {
    const refusal = new Refusal('unfinished_work', 'It fell short.', { next: 'Use force.' });
    const { text, keys, asked } = await landing(() => Promise.reject(refusal));
    expect(text()).toMatch(/It fell short[^]*F land by force/);
    await keys('\r', 'F');
    expect(asked().map(({ force }) => force)).toEqual([undefined, true]);
  });

  test("its row is no provider's, and offers nothing that needs a seat", async () => {
    const stopped = ended('a', 'failed', { role: 'landing', landing: { id: 'flow' } });
    const { text, press, requests, publish } = await stagedRoom({ tasks: [stopped] });
    expect(text()).toMatch(/Task a · landing[^]*✗ Task a +failed/);
    expect(text()).not.toContain('codex');
    for (const key of 'Cmfod') await press(key);
    expect(requests).toEqual([]);
    expect(text()).not.toContain('Message to');
    await publish({ tasks: [ended('a', 'succeeded', { landing: { id: 'flow', landed: { branch: 'main' } } })] });
    expect(text()).toContain('✓ landed unchecked');
  });
});

describe('with a real supervisor', () => {
  async function inRoom() {
    const opened = await office({ providers: { scripted: { tier: 'full' } } });
    const room = opened.room();
    const press = (keys, wanted) => {
      room.press(keys);
      return room.shows(wanted);
    };
    return { ...opened, room, press, sh: shellOf(opened) };
  }

  test('a comment reaches the seat, a conflict is told, and the work is landed and then discarded', async () => {
    const { boss, room, press, sh } = await inRoom();
    const task = await boss.run('[[run echo more >>README.md]]', { worktree: true });
    await room.shows('d diff');
    await press('d', /that main does not have[^]*2 \+ more/);
    await press(']', /▸ +2 \+ more/);
    await press('c', 'Comment on README.md:2');
    await press('[[run echo fixed >>README.md]]', 'echo fixed');
    await press('\r', '1 comment');
    await press('m', 'Message to scripted');
    await press('\r', /3 \+ fixed[^]*L land/);
    await room.hides('still working');

    await sh('echo mine >>README.md; git commit -qam Mine');
    await press('M', /Land on main\?[^]*enter land/);
    await press('\r', /Not landed[^]*README\.md[^]*S have the seat fix it/);
    await press(escape, 'L land');
    await sh('git reset -q --hard HEAD~');
    await press('M', /Land on main\?[^]*enter land/);
    await press('\r', /has no work that main lacks[^]*Landed on main as \w{7}, unchecked/);
    await press(escape, 'D discard');
    expect(await sh('cat README.md')).toBe('# Project\nmore\nfixed');

    await sh('echo late >late.txt', task.worktree.path);
    await press('D', /Discard this worktree\?[^]*enter discard/);
    await press('\r', /unmerged work: 1 changed file[^]*F discard by force/);
    expect(existsSync(task.worktree.path)).toBe(true);
    await press('F', 'The worktree is discarded.');
    expect(existsSync(task.worktree.path)).toBe(false);
  });

  test("the pager is git's, gets no escape sequence of the seat's, and is named when it fails", async () => {
    const { boss, room, press, sh, project } = await inRoom();
    const paged = join(project, '.git/paged');
    await boss.run("[[run printf 'a\\tb\\033]0;x\\007\\n' >>README.md]]", { worktree: true });
    await sh(`git config core.pager 'cat >"${paged}"; echo In the pager; read _ </dev/tty'`);
    await room.shows('d diff');
    await press('d', 'D discard');
    await press('p', 'In the pager');
    expect(readFileSync(paged, 'utf8')).toContain('\x1b[32m+a\tb␛]0;x␇\x1b[m\n');
    // The second Enter ends the pause that follows a pager that exited immediately. In the review it does nothing.
    await press('\r\r', 'L land');

    await sh('git config pager.diff no-such-pager');
    await press('p', 'The pager failed: no-such-pager');
  });

  test('the bundle colours code', async () => {
    const { boss, room, press } = await inRoom();
    await boss.run('[[run echo return >a.py]]', { worktree: true });
    await room.shows('d diff');
    await press('d', '+ return');
    expect(room.raw()).toContain('38;5;133mreturn');
  });

  test('the base is brought in, and a landing is cancelled from its row', async () => {
    const { boss, room, press, sh, configure, project } = await inRoom();
    configure({ providers: { scripted: { tier: 'full' } }, projects: { [project]: { check: 'sleep 600' } } });
    const task = await boss.run('[[run touch a]]', { worktree: true });
    await sh('touch mine; git add .; git commit -qm Mine');
    await room.shows('d diff');
    await press('d', 'D discard');
    await press('U', /Merge main into this worktree\?[^]*enter update/);
    await press('\r', 'up to date with main');
    expect(await sh('ls mine', task.worktree.path)).toBe('mine');

    await room.shows('L land');
    await press('M', 'enter land');
    await press('\r', 'landing…');
    await press(escape, /▸● .* landing[^]*sleep 600/);
    await room.shows('x cancel');
    await press('x', /The landing stops now[^]*enter cancel/);
    await press('\r', 'Not landed');
    expect(await sh('git ls-files')).toBe('README.md\nmine');
  });

  test("outside a worktree it shows the thread's files alone, even once they are committed", async () => {
    const { boss, room, press, sh } = await inRoom();
    await sh('echo unrelated >mine.txt');
    const base = await sh('git rev-parse --short=7 HEAD');
    const { session_id } = await boss.run("[[run echo 你好 >'新 文件.txt'; printf 'a\\0' >blob]]");
    await boss.run('[[run git mv README.md MOVED.md]]', { session_id });
    await sh('git add 新*; GIT_COMMITTER_DATE=2099-01-01T00:00:00 git commit -qm Later');
    const objects = await sh('git count-objects');
    await room.shows('d diff');
    const screen = await press('d', new RegExp(`against commit[^]*${base}`));
    expect(screen).toMatch(/Renamed from README\.md[^]*A binary file[^]*新 文件\.txt[^]*1 \+ 你好/);
    expect(screen).not.toContain('mine.txt');
    expect(screen).not.toContain('L land');
    expect(await sh('git count-objects')).toBe(objects);
  });
});
