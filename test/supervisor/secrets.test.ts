import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { office } from '../support/office.ts';

const [firstHalf, secondHalf] = ['first-half-', 'of-the-secret'];
const settings = { providers: { scripted: { tier: 'full', env: { DEPLOY_TOKEN: firstHalf + secondHalf } } } };

/**
 * Prints a secret in two halves. It prints the second half only after seatmux has read the first, which the test knows
 * when the question before it appears.
 */
const inTwoPieces = `exec >/dev/tty
printf 'Go on? %s' ${firstHalf}
until [ -e go ]; do sleep 0.05; done
printf '%s\\nAgain? ' ${secondHalf}`;

test.each([
  ['a seat', ['[[run sh pieces.sh]]']],
  ['a check', ['x', '--check', 'sh pieces.sh']],
])('a secret that %s writes to its terminal in two pieces is masked', async (_, args) => {
  const { script, json, project } = await office(settings);
  writeFileSync(join(project, 'pieces.sh'), inTwoPieces);
  const { invocation_id } = await json('run', 'scripted', ...args, '--detach');
  const terminal = async () =>
    (await json('show', invocation_id)).transcript.map(({ type, text }) => (type === 'terminal' ? text : '')).join('');
  await expect.poll(terminal).toContain('Go on? ');
  writeFileSync(join(project, 'go'), '');
  await script(['wait', invocation_id]);
  expect(await terminal()).toBe('Go on? [masked]\r\nAgain? ');
});

test("a secret is masked where a check's output or a dead seat's last words are cut", async () => {
  const { json, project } = await office(settings);
  const andThen = (length) => `printf '%s %0${length - secondHalf.length - 1}d' "$DEPLOY_TOKEN" 0`;
  const checked = await json('run', 'scripted', 'x', '--check', andThen(16_000));
  const { transcript } = await json('show', checked.invocation_id);
  expect.soft(transcript.findLast(({ type }) => type === 'tool_finished').output.slice(0, 12)).toBe('[masked] 000');

  writeFileSync(join(project, 'last-words.sh'), `${andThen(1500)} >/dev/tty`);
  const died = await json('run', 'scripted', '[[run sh last-words.sh]] [[exit 3]]');
  expect(died.error.message).toContain('It wrote:\n[masked] 000');
});
