import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { office } from '../support/office.ts';

/** An office with a shell, in which `seatmux` is the built command. Its stdin stays open until the test ends it. */
async function withShell() {
  const place = await office();
  const { env, project: cwd } = place;
  const seatmux = `seatmux() { ${command.map((word) => `'${word}'`).join(' ')} "$@"; }`;
  const shell = (line) => execa('sh', ['-c', `${seatmux}; ${line}`], { env, cwd, extendEnv: false, reject: false });
  return { ...place, shell };
}

test('a pipe that stays silent is left out with a warning, and --stdin waits for it', async () => {
  const { shell, json } = await withShell();
  const [hasty, patient] = ['', '--stdin'].map((flag) => shell(`seatmux run scripted Review --json ${flag}`));
  let said = '';
  patient.stderr.on('data', (text) => (said += text));
  const { stdout, stderr } = await hasty;
  expect(stderr).toMatch(/Nothing came on stdin.*left out.*--stdin/);
  expect(JSON.parse(stdout).warnings).toEqual([expect.stringMatching(/Nothing came on stdin.*left out/)]);

  await expect.poll(() => said).toContain('Still waiting for the end of stdin');
  patient.stdin.end('+ a late line\n');
  expect((await json('show', JSON.parse((await patient).stdout).invocation_id)).prompt).toContain('+ a late line');
});

test('a loop is told that its list went into the brief, and --no-stdin leaves the list to it', async () => {
  const { shell, json, project } = await withShell();
  writeFileSync(join(project, 'list'), 'one\ntwo\nthree\n');
  const loop = (flags) => shell(`while read x; do seatmux run scripted "[[say $x]]" ${flags}; done < list`);
  const { stdout: id, stderr } = await loop('--detach');
  expect(stderr).toMatch(/^warning: 2 lines \(10 bytes\) from stdin .* --no-stdin[^\n]*$/);
  expect((await json('wait', id))[0].warnings).toEqual([stderr.replace('warning: ', '')]);
  expect(await loop('--no-stdin')).toMatchObject({
    stdout: 'one\ntwo\nthree',
    stderr: expect.not.stringContaining('stdin'),
  });
});

test('an empty pipe is named, as the command before it may have failed', async () => {
  const { shell } = await withShell();
  const warningsOf = async (line) => JSON.parse((await shell(line)).stdout).warnings;
  const run = 'seatmux run scripted Review --json';
  expect(await warningsOf(`git diff | ${run}`)).toEqual([expect.stringMatching(/^stdin was empty/)]);
  expect(await warningsOf(`${run} </dev/null`)).toBeUndefined();
});

test('--stdin with nothing on it starts nothing', async () => {
  const { shell, json } = await withShell();
  for (const line of [
    'echo | seatmux run scripted x --stdin',
    'seatmux meet x --stdin < /dev/null',
    'echo x | seatmux run scripted - --no-stdin',
  ])
    expect(await shell(line)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/had no text|stdin was empty|--no-stdin forbids/),
    });
  expect(await json('ls')).toEqual([]);
});

test('meet says what it took, and steer takes stdin only when it is told to', async () => {
  const { shell, json } = await withShell();
  const warningsOf = async (line) => JSON.parse((await shell(`echo a diff | seatmux ${line} --json`)).stdout).warnings;
  const taken = [expect.stringContaining('1 line (7 bytes) from stdin')];
  expect(await warningsOf('meet Tabs? --with scripted,scripted --rounds 1')).toEqual(taken);

  const [first, second] = [
    await json('run', 'scripted', '[[sleep 60000]]', '--detach', '--read'),
    await json('run', 'scripted', '[[sleep 60000]]', '--detach', '--read'),
  ];
  expect(await warningsOf(`steer ${first.invocation_id} Look`)).toEqual([expect.stringMatching(/left out.*--stdin/)]);
  expect(await warningsOf(`steer ${second.invocation_id} Look --stdin`)).toEqual(taken);
  expect(JSON.stringify(await json('show', second.invocation_id))).toContain('a diff');
});
