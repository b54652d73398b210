import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openBoss } from './boss.ts';
import { runCommand } from './command.ts';
import { openSandbox, scriptedSeat } from './sandbox.ts';

/** An office for programs that are not tests, such as the benchmark: a boss on a running supervisor. */
export async function plainOffice({ providers = {}, ...settings } = {}) {
  const box = await openSandbox();
  const options = { env: box.env, cwd: box.project };
  mkdirSync(join(box.home, '.seatmux'));
  const scripted = { protocol: 'acp', command: scriptedSeat };
  writeFileSync(
    join(box.home, '.seatmux/config.json'),
    JSON.stringify({ ...settings, providers: { scripted, ...providers } }),
  );
  const boss = await openBoss(options);
  await boss.call('list');
  return {
    ...box,
    boss,
    async [Symbol.asyncDispose]() {
      await boss.close();
      await runCommand(['stop', '--force'], options);
      await box.close();
    },
  };
}
