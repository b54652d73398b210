// Linux can keep a command from making a file only by mounting over it, so the file has to exist while the command runs.
// The sandbox's own placeholders would break `git add -A`, and one command's end would remove those of another.
import { lstatSync, mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const ignoresItself =
  '# seatmux keeps this name from a command in its sandbox. The folder goes when the command ends.\n*\n';
/** Git reads these files, and stops at a folder of that name. These texts change nothing. */
const gitFiles: Partial<Record<string, string>> = { commondir: '.\n', 'config.worktree': '# Kept by seatmux.\n' };

/** Counts the commands that need each placeholder, and removes it after the last. */
export class Placeholders {
  private readonly users = new Map<string, number>();

  get paths(): string[] {
    return [...this.users.keys()];
  }

  /** Makes each path exist, or else the first missing folder above it. Release them when the command has ended. */
  hold(paths: string[]): { paths: string[]; release: () => void } {
    const outermost = [...new Set(paths.map((path) => this.outermost(path)))];
    const held: string[] = [];
    const release = (): void => held.splice(0).forEach((path) => this.release(path));
    try {
      for (const path of outermost) {
        if (!exists(path)) make(path);
        else if (!this.users.has(path)) continue;
        this.users.set(path, (this.users.get(path) ?? 0) + 1);
        held.push(path);
      }
    } catch (error) {
      release();
      throw error;
    }
    return { paths: outermost, release };
  }

  private outermost(path: string): string {
    const parent = dirname(path);
    return exists(parent) && !this.users.has(parent) ? path : this.outermost(parent);
  }

  private release(path: string): void {
    const users = (this.users.get(path) ?? 1) - 1;
    if (users > 0) return void this.users.set(path, users);
    this.users.delete(path);
    removePlaceholder(path);
  }
}

export function removePlaceholder(path: string): void {
  const { file, text } = contentOf(path);
  try {
    if (file && exists(file) && readFileSync(file, 'utf8') === text) rmSync(file);
    if (file !== path) rmdirSync(path);
  } catch {
    // Somebody outside the sandbox has put it to use, or has removed it.
  }
}

/** Git takes every file among its branches for one, and passes over an empty folder. */
function contentOf(path: string): { file?: string; text?: string } {
  if (path.includes('/refs/heads/')) return {};
  const text = gitFiles[basename(path)];
  return text ? { file: path, text } : { file: join(path, '.gitignore'), text: ignoresItself };
}

function make(path: string): void {
  const { file, text = '' } = contentOf(path);
  if (file !== path) mkdirSync(path);
  if (file) writeFileSync(file, text, { flag: 'wx' });
}

function exists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}
