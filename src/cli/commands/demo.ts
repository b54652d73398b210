import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '../../client/client.ts';
import { locateHome, prepareHome } from '../../settings/home.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode } from '../context.ts';
import { perform } from '../demo/boss.ts';
import { createProject } from '../demo/project.ts';
import { scriptIn } from '../demo/script.ts';
import { preferencesOf, writeSettings } from '../demo/settings.ts';
import { wordsIn } from '../demo/words.ts';
import { checkTerminal, openRoom } from './room.ts';

/** The real supervisor and control room on a throw-away home. Only the bosses and the seats are scripted. */
export async function demo(own: Context): ExitCode {
  checkTerminal(own);
  const isInterrupted = new Promise<true>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve(true));
  });
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'seatmux-demo-')));
  // A supervisor exits when its home is deleted, so this also stops the supervisor after a crash.
  process.on('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));

  const context = { ...own, home: locateHome({ SEATMUX_HOME: join(root, 'home') }) };
  const preferences = preferencesOf(own);
  const [script, words] = [scriptIn(preferences.language), wordsIn(preferences.language)];
  own.stdout.write(`${words.preparing}\n`);
  prepareHome(context.home);
  writeSettings(context, root, preferences, script);
  const cwd = join(root, 'shop');
  const hasGit = createProject(cwd, own.env);
  // The control room's forms offer the current folder.
  process.chdir(cwd);

  const chat = (id: string): Client => new Client({ ...context, caller: { kind: 'boss', id, host: 'demo' } });
  const bosses = { past: chat('past'), meeting: chat('meeting'), present: chat('present'), lead: chat('lead') };
  const person = connect(context);
  await person.ready();
  try {
    if (await Promise.race([perform({ bosses, person, cwd, hasGit }, script), isInterrupted])) return 130;
    // Set up the team in the background. The demo still works if that fails.
    import('../demo/team.ts')
      .then(({ leadTeam }) => leadTeam(bosses.lead, join(root, 'gift-cards'), preferences.language))
      .catch(() => {});
    await openRoom(context, { banner: words.banner });
    own.stdout.write(`${words.farewell}\n`);
  } finally {
    // Close the bosses first, so that a pending request cannot start a new supervisor.
    for (const boss of Object.values(bosses)) boss.close();
    await person.requestIfRunning('stop', { force: true });
  }
}
