import { isAbsolute } from 'node:path';
import type { Machine } from '../../process/machine.ts';
import type { Ask } from '../../protocol/prompt.ts';
import { worktreesIn } from '../../settings/home.ts';
import { isWithin } from '../../text/paths.ts';
import { guardedPlaces, hasGuardedName } from './guarded-paths.ts';
import type { SeatTerms, Verdict } from './scope.ts';
import { allowedBy, readTaskRule } from './verdicts.ts';

/** The answer that a task's tier and access give by themselves. Undefined means that somebody has to be asked. */
export async function tierAnswer(
  ask: Ask,
  terms: SeatTerms,
  home: string,
  machine: Machine,
): Promise<Verdict | undefined> {
  if (ask.kind === 'question') return undefined;
  const { action } = ask;

  /** The real paths, if all lie inside `folder` and outside the seatmux home. */
  const inside = async (folder: string, paths: string[]): Promise<string[] | undefined> => {
    // CLIs differ on `~`, and on `..` after a link, so nobody can say where such a path leads.
    if (paths.length === 0 || paths.some((path) => /^~|(^|\/)\.\.(\/|$)/.test(path))) return undefined;
    const written = paths.map((path) => (isAbsolute(path) ? path : `${terms.cwd}/${path}`));
    const [realFolder, realHome = home, ...real] = await Promise.all(
      [folder, home, ...written].map((path) => machine.realPath(path)),
    );
    if (realFolder === undefined || !real.every((path) => path !== undefined)) return undefined;
    const isWorktree = realFolder.startsWith(`${worktreesIn(realHome)}/`);
    return real.every((path) => isWithin(realFolder, path) && (isWorktree || !isWithin(realHome, path)))
      ? real
      : undefined;
  };

  const isOrdinaryEdit = async (paths: string[]): Promise<boolean> => {
    const real = await inside(terms.cwd, paths);
    if (!real || [...paths, ...real].some(hasGuardedName)) return false;
    const guarded = await guardedPlaces(real, machine, terms.env);
    // A Mac ignores letter case in paths.
    const touches = (place: string): boolean => real.some((path) => isWithin(place.toLowerCase(), path.toLowerCase()));
    return guarded !== undefined && !guarded.some(touches);
  };

  if (action.type === 'read') {
    for (const folder of terms.tempFolders) if (await inside(folder, action.paths)) return allowedBy('temp folder');
  }
  if (terms.access === 'read') {
    if (action.type !== 'edit') return undefined;
    const reason = 'This task is read-only. Change no files; put your report in your answer.';
    return { answer: { decision: 'deny', reason }, rule: readTaskRule };
  }
  if (terms.tier === 'full') return allowedBy('tier full');
  const passes = terms.tier === 'auto' && action.type === 'edit' && (await isOrdinaryEdit(action.paths));
  return passes ? allowedBy('tier auto') : undefined;
}
