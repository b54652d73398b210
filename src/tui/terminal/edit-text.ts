import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runEditor } from '../../process/editor.ts';
import { messageOf } from '../../protocol/refusal.ts';
import { decodeText } from '../../text/decode.ts';

/**
 * Returns the edited text, or undefined if the editor failed. If the file cannot be read, it is kept, and the returned
 * error names it.
 */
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
