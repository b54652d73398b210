import { isAbsolute } from 'node:path';
import type { Machine } from '../../process/machine.ts';
import type { Answer, Ask } from '../../protocol/prompt.ts';
import type { SeatRequest } from '../../providers/provider.ts';
import { worktreesIn } from '../../settings/home.ts';
import { isWithin } from '../tasks/folders.ts';

/** Whoever edits these can make a CLI, git or a shell run anything unasked. A CLI's own worktrees are ordinary folders. */
const grantsRights =
  /\/(\.git|\.(claude|codex|agents|grok|pi|codebuddy|opencode|gemini|cursor|devin|zcode|dsh|qwen)(?!\/worktrees\/)|\.(claude|mcp)\.json|opencode\.jsonc?|\.githooks|\.husky|\.gitconfig|\.ssh|\.envrc|\.(bash|zsh)rc|\.(bash_|z)?profile|\.zshenv)(\/|$)/i;

export type SeatTerms = Pick<SeatRequest, 'tier' | 'access' | 'cwd' | 'tempFolders'>;

/** The answer that a task's tier and access give by themselves. Undefined means that somebody has to be asked. */
export async function standingAnswer(
  ask: Ask,
  terms: SeatTerms,
  home: string,
  machine: Machine,
): Promise<Answer | undefined> {
  if (ask.kind === 'question') return undefined;
  const { action } = ask;
  const allInside = async (
    folder: string,
    paths: string[],
    isOrdinary: (path: string) => boolean,
  ): Promise<boolean> => {
    const written = paths.map((path) => (isAbsolute(path) ? path : `${terms.cwd}/${path}`));
    // CLIs differ on `~`, and on `..` after a link, so nobody can say where such a path leads.
    if (paths.length === 0 || paths.some((path) => /^~|(^|\/)\.\.(\/|$)/.test(path))) return false;
    const [realFolder, realHome, ...real] = await Promise.all(
      [folder, home, ...written].map((path) => machine.realPath(path)),
    );
    if (realFolder === undefined || !written.every(isOrdinary)) return false;
    const isWorktree = realFolder.startsWith(`${worktreesIn(realHome ?? home)}/`);
    return real.every(
      (path) =>
        path && isWithin(realFolder, path) && (isWorktree || !isWithin(realHome ?? home, path)) && isOrdinary(path),
    );
  };

  if (action.type === 'read') {
    for (const folder of terms.tempFolders) {
      if (await allInside(folder, action.paths, () => true)) return { decision: 'allow' };
    }
  }
  if (terms.access === 'read') {
    if (action.type !== 'edit') return undefined;
    return { decision: 'deny', reason: 'This task is read-only. Change no files; put your report in your answer.' };
  }
  if (terms.tier === 'full') return { decision: 'allow' };
  const isAuto = terms.tier === 'auto' && action.type === 'edit';
  return isAuto && (await allInside(terms.cwd, action.paths, (path) => !grantsRights.test(path)))
    ? { decision: 'allow' }
    : undefined;
}
