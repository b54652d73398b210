import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtInProviders } from '../../src/providers/built-in.ts';
import { office } from '../support/office.ts';

test('doctor shows the path, version and handshake of each real CLI, and asks the model nothing', async () => {
  const { script, model } = await office();
  const { exitCode, stdout } = await script(['doctor', '--json']);
  const { providers, faults } = JSON.parse(stdout);
  expect([exitCode, faults]).toEqual([0, []]);
  for (const { id, about } of builtInProviders) {
    const expected = about.tried
      ? { state: 'ready', version: about.tried, path: expect.stringMatching(`/${id}$`) }
      : // Of the stand-ins, only this one is on the PATH.
        { state: id === 'zcode' ? 'ready' : 'missing' };
    expect(providers.find((each) => each.provider === id)).toMatchObject(expected);
  }
  expect(model.requests.filter((request) => request.dialect !== 'other')).toEqual([]);
});

test('doctor names each fault with its mend', async () => {
  const off = Object.fromEntries(builtInProviders.map(({ id }) => [id, { enabled: false }]));
  const { script, env, settingsFile } = await office({
    providers: { ...off, claude: { command: ['/bin/sh', '-c', 'echo needs a newer libc >&2; exit 1'] }, devin: {} },
  });
  const { exitCode, stdout } = await script(['doctor']);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    /claude +failed[^]*scripted +ready[^]*✗ claude: [^]*needs a newer libc[^]*by hand[^]*✗ devin: The settings use this CLI/,
  );

  writeFileSync(settingsFile, '{ ，\n}');
  const bare = await script(['doctor'], { env: { ...env, PATH: '/usr/bin:/bin' } });
  expect(bare.stdout).toMatch(/✗ settings: .*line 1, column 3: this is a full-width comma.*\n +Fix the settings/);
});

test('doctor lists the installed CLIs, names the rest in a line, and tells of one in full', async () => {
  const off = builtInProviders.map(({ id }) => id).filter((id) => !['devin', 'deepseek'].includes(id));
  const { script, json } = await office({ providers: Object.fromEntries(off.map((id) => [id, { enabled: false }])) });
  expect((await script(['doctor'])).stdout.split('\n').slice(1, 4)).toEqual([
    expect.stringMatching(/^scripted +ready/),
    'Not installed: deepseek, devin. `seatmux doctor NAME` says how to install a CLI.',
    `Turned off: ${off.join(', ')}.`,
  ]);
  const { providers } = await json('doctor');
  expect(providers.map(({ provider }) => provider)).toEqual(['scripted', ...builtInProviders.map(({ id }) => id)]);
  expect(await script(['doctor', 'Devin'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(
      /PATH\ndevin +missing\n\n[^]*✗ devin: This CLI is not on your PATH\.\n +Install the Devin CLI.*$/,
    ),
  });
  expect((await script(['doctor', 'devn'])).stderr).toContain('Did you mean');
});

test('doctor sends a long line to a seat and back, and checks the version of git, on each machine', async () => {
  const providers = Object.fromEntries(builtInProviders.map(({ id }) => [id, { enabled: false }]));
  // This command prefix corrupts only chunks that are longer than any handshake.
  const spoiling = `process.stdin.on('data', (b) => process.stdout.write(b.length > 20000 ? b.reverse() : b))`;
  const via = ['sh', '-c', 'node -e "$0" | "$@"', spoiling];
  const { script, json, root, configure } = await office({ providers, machines: { lossy: { via } } });
  const { channel, git, faults } = await json('doctor');
  expect([channel, git]).toEqual([{ state: 'ok' }, { version: expect.stringMatching(/^\d+\.\d+\.\d+$/) }]);
  expect(faults).toContainEqual(
    expect.objectContaining({ subject: 'seat channel@lossy', error: expect.stringContaining('as it was sent') }),
  );

  configure({ providers });
  writeFileSync(join(root, 'bin/git'), '#!/bin/sh\necho "git version 2.37.1 (Apple Git-137.1)"', { mode: 0o755 });
  expect(await script(['doctor'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/local +ok +2\.37\.1[^]*✗ git: git 2\.37\.1 is too old.*\n +Install git 2\.38/),
  });
});
