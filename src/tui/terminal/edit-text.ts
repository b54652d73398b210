import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runEditor } from '../../process/editor.ts';

/** The text as the person's editor left it, or undefined when that failed. */
export function editText(text: string, env: NodeJS.ProcessEnv): string | undefined {
  const folder = mkdtempSync(join(tmpdir(), 'seatmux-'));
  const path = join(folder, 'message.md');
  try {
    writeFileSync(path, text);
    return runEditor(path, env) ? new TextDecoder().decode(readFileSync(path)).trimEnd() : undefined;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
