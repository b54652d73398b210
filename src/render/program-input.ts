import type { IModes } from '@xterm/headless';
import type { Input } from '../protocol/screen.ts';

export interface InputModes extends IModes {
  sgrMouse: boolean;
  isAlternate: boolean;
}

const wheelArrows: Record<number, string> = { 64: '\x1b[A', 65: '\x1b[B' };
const wheelRows = 3;
/** The legacy mouse encoding cannot fit a larger coordinate into one ASCII byte. */
const lastPlainCell = 94;

/** Encodes input as a real terminal in the program's current modes would send it. */
export function encodeInput(input: Input, modes: InputModes): string {
  if ('keys' in input)
    return modes.applicationCursorKeysMode ? input.keys.replace(/\x1b\[([A-DHF])/g, '\x1bO$1') : input.keys;
  if ('paste' in input) {
    // With an escape in it, a paste could end itself early and go on as keys.
    const text = input.paste.replace(/\r?\n/g, '\r').replaceAll('\x1b', '');
    return modes.bracketedPasteMode ? `\x1b[200~${text}\x1b[201~` : text;
  }
  const { button, column, row, isRelease } = input.mouse;
  if (modes.mouseTrackingMode === 'none')
    return modes.isAlternate ? encodeInput({ keys: (wheelArrows[button] ?? '').repeat(wheelRows) }, modes) : '';
  if (isRelease && modes.mouseTrackingMode === 'x10') return '';
  if (modes.sgrMouse) return `\x1b[<${button};${column + 1};${row + 1}${isRelease ? 'm' : 'M'}`;
  if (Math.max(button, column, row) > lastPlainCell) return '';
  return `\x1b[M${String.fromCharCode(32 + (isRelease ? 3 : button), 33 + column, 33 + row)}`;
}
