// On Linux, the only way to stop a command from creating a file is to mount over it, so a placeholder has to exist
// while the command runs. seatmux makes its own: those of sandbox-runtime break `git add -A`, and when one command ends
// they are removed even if another still needs them.
import { appendFileSync, lstatSync, mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { writeFileSync as replaceFileSync } from 'atomically';
import type { Bounds } from './bounds.ts';

export interface Placeholder {
  path: string;
  /** The lines in git's exclude file that hide a placeholder file. A placeholder folder has its own `.gitignore`. */
  excluded?: { file: string; lines: string };
}

const ignoresItself =
  '# seatmux keeps this name from a command in its sandbox. The folder goes when the command ends.\n*\n';
/** Git reads these files, and fails if one is a folder. Their placeholders are files whose contents have no effect. */
const gitFiles: Partial<Record<string, string>> = { commondir: '.\n', 'config.worktree': '# Kept by seatmux.\n' };

/** A CLI that finds a folder in place of such a file fails or hangs. */
export const isSettingsFile = (path: string): boolean => /\.jsonc?$/.test(path);

/** Counts the commands that need each placeholder, and removes it after the last. */
export class Placeholders {
  private readonly held = new Map<string, Placeholder & { users: number }>();

  get all(): Placeholder[] {
    return [...this.held.values()];
  }

  /**
   * Creates a placeholder at each missing path, or at its first missing ancestor. Call `release` when the command ends.
   */
  hold({ readOnly, checkout }: Bounds): { paths: string[]; release: () => void } {
    const paths = [...new Set(readOnly.map((path) => this.outermost(path)))];
    const mine: string[] = [];
    const release = (): void => mine.splice(0).forEach((path) => this.release(path));
    try {
      for (const path of paths.filter((each) => this.held.has(each) || !exists(each))) {
        const placeholder = this.held.get(path) ?? { path, excluded: exclusionOf(path, checkout), users: 0 };
        this.held.set(path, { ...placeholder, users: placeholder.users + 1 });
        mine.push(path);
        if (!exists(path)) make(placeholder);
      }
    } catch (error) {
      release();
      throw error;
    }
    return { paths, release };
  }

  private outermost(path: string): string {
    const parent = dirname(path);
    return exists(parent) && !this.held.has(parent) ? path : this.outermost(parent);
  }

  private release(path: string): void {
    const placeholder = this.held.get(path);
    if (!placeholder || --placeholder.users > 0) return;
    this.held.delete(path);
    removePlaceholder(placeholder);
  }
}

export function removePlaceholder({ path, excluded }: Placeholder): void {
  const { file, text } = contentOf(path);
  const steps = [
    () => file && readFileSync(file, 'utf8') === text && rmSync(file),
    () => file !== path && rmdirSync(path),
    // Git may read this file at any moment, so it is never left half written.
    () =>
      excluded &&
      replaceFileSync(excluded.file, readFileSync(excluded.file, 'utf8').replaceAll(excluded.lines, ''), {
        fsync: false,
      }),
  ];
  for (const step of steps) {
    try {
      step();
    } catch {
      // Somebody outside the sandbox has put it to use, or has removed it.
    }
  }
}

function make({ path, excluded }: Placeholder): void {
  const { file, text = '' } = contentOf(path);
  if (excluded) {
    mkdirSync(dirname(excluded.file), { recursive: true });
    appendFileSync(excluded.file, excluded.lines);
  }
  if (file !== path) mkdirSync(path);
  if (file) writeFileSync(file, text, { flag: 'wx' });
}

/** Under `refs/heads` the placeholder is an empty folder, because git reads every file there as a branch. */
function contentOf(path: string): { file?: string; text?: string } {
  if (path.includes('/refs/heads/')) return {};
  const text = isSettingsFile(path) ? '' : gitFiles[basename(path)];
  return text === undefined ? { file: join(path, '.gitignore'), text: ignoresItself } : { file: path, text };
}

function exclusionOf(path: string, checkout: Bounds['checkout']): Placeholder['excluded'] {
  if (!checkout || !isSettingsFile(path)) return undefined;
  const pattern = relative(checkout.top, path).replace(/[\n\\]/g, '?');
  return {
    file: checkout.excludeFile,
    lines: `\n# While a command of seatmux runs: ${JSON.stringify(path)}\n/${pattern}\n`,
  };
}

function exists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}
