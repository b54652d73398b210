// Tells the person that the history was lost, damaged or restored, and lists its worktrees.
import { readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { logFailure } from '../core/log.ts';
import { historyWarningIn } from '../settings/history-warning.ts';
import { worktreesIn } from '../settings/home.ts';
import type { WorktreeRecord } from '../store/worktrees.ts';
import { pathOn } from '../text/on-machine.ts';
import { safeLine } from '../text/safe-text.ts';
import { speak, t } from '../text/words.ts';
import type { Supervisor } from './supervisor.ts';

export type LeftWorktree = Pick<WorktreeRecord, 'path'> &
  Partial<Pick<WorktreeRecord, 'branch' | 'repository' | 'machine'>>;

export interface Loss {
  happened: string;
  advice?: string;
  worktrees: LeftWorktree[];
  /** The history that is in use still knows these worktrees. */
  areTracked?: boolean;
}

/** `describe` is called once the person's language is set. */
export function tellOfLoss({ home, alerts, events, settings }: Supervisor, describe: () => Loss): void {
  speak(settings.current().language);
  const { happened, advice, worktrees, areTracked } = describe();
  const path = historyWarningIn(home);
  const heading = areTracked
    ? t('These worktrees are on disk:')
    : t('seatmux no longer tracks these worktrees. Merge or remove them with git:');
  const lines = [
    safeLine(happened),
    ...(worktrees.length > 0 ? [heading, ...worktrees.map((worktree) => `  ${safeLine(lineOf(worktree))}`)] : []),
    ...(advice ? [advice] : []),
    t('Delete {path} to end this warning.', { path }),
  ];
  logFailure(lines.join('\n'));
  try {
    writeFileSync(path, `${lines.join('\n')}\n`, { mode: 0o600 });
  } catch (error) {
    logFailure(error);
  }
  alerts.raise(() => ({ event: 'history', title: t('History'), text: happened }));
  // An open control room shows the warning with what it knows of the settings.
  events.emit('settings');
}

function lineOf(worktree: LeftWorktree): string {
  const { branch, repository } = worktree;
  const path = pathOn(worktree.path, worktree);
  return branch && repository ? t('{path} (branch {branch} of {repository})', { path, branch, repository }) : path;
}

/** Finds worktrees by listing their folder, for when the history that recorded them is gone. */
export function worktreesOnDisk(home: string): LeftWorktree[] {
  try {
    const folder = realpathSync(worktreesIn(home));
    const found = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return found.map(({ name }) => worktreeAt(join(folder, name)));
  } catch {
    // No worktree was ever made.
    return [];
  }
}

function worktreeAt(path: string): LeftWorktree {
  try {
    const gitFolder = resolve(path, readFileSync(join(path, '.git'), 'utf8').replace('gitdir:', '').trim());
    const [, branch] = /^ref: refs\/heads\/(.+)/.exec(readFileSync(join(gitFolder, 'HEAD'), 'utf8')) ?? [];
    return { path, branch, repository: resolve(gitFolder, '../..').replace(/\/\.git$/, '') };
  } catch {
    // Its repository is gone, but its files may still be somebody's work.
    return { path };
  }
}
