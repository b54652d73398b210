import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runEditor } from '../../process/editor.ts';
import { messageOf } from '../../protocol/refusal.ts';
import { decodeText } from '../../text/decode.ts';

/** The text as the person's editor left it, or undefined when that failed. A file that cannot be read is kept, and named. */
export function editText(text: string, env: NodeJS.ProcessEnv): string | Error | undefined {
  const folder = mkdtempSync(join(tmpdir(), 'seatmux-'));
  const path = join(folder, 'message.md');
  try {
    writeFileSync(path, text);
    const edited = runEditor(path, env) ? decodeText(readFileSync(path)).trimEnd() : undefined;
    rmSync(folder, { recursive: true, force: true });
    return edited;
  } catch (error) {
    return new Error(`${path}: ${messageOf(error)}`);
  }
}
