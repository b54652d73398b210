import { writeFileSync } from 'node:fs';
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
    /claude +failed[^]*scripted +ready[^]*✗ claude: [^]*needs a newer libc[^]*by hand[^]*✗ devin: The settings name it/,
  );

  writeFileSync(settingsFile, '{ ，\n}');
  const bare = await script(['doctor'], { env: { ...env, PATH: '/usr/bin:/bin' } });
  expect(bare.stdout).toMatch(/✗ settings: .*line 1, column 3: this is a full-width comma.*\n +Mend it/);
});
