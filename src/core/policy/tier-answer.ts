import type { Machine } from '../../process/machine.ts';
import type { Ask } from '../../protocol/prompt.ts';
import { worktreesIn } from '../../settings/home.ts';
import { isWithin } from '../../text/paths.ts';
import { guardedPlaces, hasGuardedName } from './guarded-paths.ts';
import { realPathsOf } from './real-paths.ts';
import type { SeatTerms, Verdict } from './scope.ts';
import { allowedBy, readTaskRule } from './verdicts.ts';

/** The answer that follows from a task's tier and access alone. Undefined means that somebody has to be asked. */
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
    const [real, realFolder, realHome = home] = await Promise.all([
      realPathsOf(paths, terms.cwd, machine),
      machine.realPath(folder),
      machine.realPath(home),
    ]);
    if (!real || realFolder === undefined) return undefined;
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
