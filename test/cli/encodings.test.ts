import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { office } from '../support/office.ts';

/** A text with one word between `start` and `end`, in the encodings that other programs save. */
const savedAs = (start, end) => ({
  'UTF-16': Buffer.from(`\ufeff${start}café${end}`, 'utf16le'),
  'UTF-16 with no BOM': Buffer.from(`${start}cafe${end}`, 'utf16le'),
  GBK: Buffer.from(`${start}\xc4\xe3\xba\xc3${end}`, 'latin1'),
  'Windows-1252': Buffer.from(`${start}caf\xe9${end}`, 'latin1'),
});
const refusal = (place) => ({
  exitCode: 1,
  stderr: expect.stringMatching(new RegExp(`${place}.*UTF-16, GBK or Windows-1252[^]*as UTF-8`)),
});

test('a brief that is not UTF-8 is refused, on stdin or as an argument, and any other arrives whole', async () => {
  const { script, json, env, project } = await office();
  const shell = (line) =>
    execa('sh', ['-c', line, 'sh', ...command], {
      env,
      extendEnv: false,
      cwd: project,
      reject: false,
      stdin: 'ignore',
    });
  const briefs = savedAs('Review ', '\n');
  for (const [name, input] of Object.entries(briefs))
    expect.soft(await script(['run', 'scripted', '-'], { input }), name).toMatchObject(refusal('stdin'));
  expect.soft(await script(['meet', 'Tabs?'], { input: briefs.GBK })).toMatchObject(refusal('stdin'));
  writeFileSync(join(project, 'brief.txt'), briefs.GBK);
  expect.soft(await shell('"$@" run scripted "$(cat brief.txt)"')).toMatchObject(refusal('Argument 3'));
  expect(await json('ls')).toEqual([]);

  const { stdout } = await script(['run', 'scripted', '-', '--json'], { input: '\ufeff你好 café \ufffd' });
  expect((await json('show', JSON.parse(stdout).invocation_id)).prompt).toBe('你好 café \ufffd');
});

test('settings that are not UTF-8 are refused untouched, and config edit can still fix them', async () => {
  const { script, env, settingsFile, json } = await office();
  for (const [name, bytes] of Object.entries(savedAs('{\n"orchestration_rule": "', '"}'))) {
    writeFileSync(settingsFile, bytes);
    expect.soft(await script(['config', 'set', 'max_running', '2']), name).toMatchObject(refusal('config.json'));
    expect.soft(readFileSync(settingsFile), name).toEqual(bytes);
  }
  expect(await script(['run', 'codex', 'x'])).toMatchObject(refusal('config.json.*line 2'));
  const edit = (EDITOR) => script(['config', 'edit'], { env: { ...env, EDITOR } });
  expect(await edit('true')).toMatchObject(refusal('config.json'));
  expect((await edit(`sh -c 'echo {\\"approvals\\": \\"user\\"} >"$0"'`)).exitCode).toBe(0);
  expect(await json('config', 'get', 'approvals')).toBe('user');
});
