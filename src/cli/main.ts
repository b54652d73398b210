import './zod-settings.ts';
import { readFileSync } from 'node:fs';
import { CommanderError } from 'commander';
import { Refusal } from '../protocol/refusal.ts';
import { decodeText, otherEncodings } from '../text/decode.ts';
import { buildProgram } from './program.ts';
import { runCommand } from './run-command.ts';

export function main(root: string): Promise<void> {
  return runCommand(root, async (context) => {
    const args = process.argv.slice(2);
    checkArguments(args);
    let exitCode = 0;
    try {
      const program = buildProgram(context, (code) => (exitCode = code));
      await program.parseAsync(args.length > 0 ? args : ['room'], { from: 'user' });
      return exitCode;
    } catch (error) {
      if (error instanceof CommanderError) return Math.sign(error.exitCode) * 2;
      throw error;
    }
  });
}

const rawArguments = '/proc/self/cmdline';

/** Node has already put U+FFFD in place of bytes that are not UTF-8, as in `run codex "$(cat brief.txt)"`. */
function checkArguments(args: string[]): void {
  const garbled = args.findIndex((text, index) => text.includes('\ufffd') && !wasUtf8(index - args.length));
  if (garbled < 0) return;
  throw new Refusal('invalid_argument', `Argument ${garbled + 1} is not UTF-8 text. ${otherEncodings}`, {
    next: 'If the text came from a file, save that file as UTF-8. If a brief really contains U+FFFD, give it on stdin with "-".',
  });
}

/** Only Linux exposes the raw argument bytes, which show whether a U+FFFD was really in the argument. */
function wasUtf8(fromEnd: number): boolean {
  try {
    const words = readFileSync(rawArguments, 'latin1').split('\0').slice(0, -1);
    return decodeText(Buffer.from(words.at(fromEnd) ?? '', 'latin1')) !== '';
  } catch {
    return false;
  }
}
