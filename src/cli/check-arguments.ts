import { readFileSync } from 'node:fs';
import { Refusal } from '../protocol/refusal.ts';
import { decodeText, otherEncodings } from '../text/decode.ts';

const rawArguments = '/proc/self/cmdline';

/** Node has already put U+FFFD in place of bytes that are not UTF-8, as in `run codex "$(cat brief.txt)"`. */
export function checkArguments(args: string[]): void {
  const garbled = args.findIndex((text, index) => text.includes('\ufffd') && !wasUtf8(index - args.length));
  if (garbled < 0) return;
  throw new Refusal('invalid_argument', `Argument ${garbled + 1} is not UTF-8 text. ${otherEncodings}`, {
    next: 'Save the file that it came from as UTF-8. A brief that really holds U+FFFD can be given on stdin, with "-".',
  });
}

/** Only Linux keeps the bytes, which tell a U+FFFD that was meant. */
function wasUtf8(fromEnd: number): boolean {
  try {
    const words = readFileSync(rawArguments, 'latin1').split('\0').slice(0, -1);
    return decodeText(Buffer.from(words.at(fromEnd) ?? '', 'latin1')) !== '';
  } catch {
    return false;
  }
}
