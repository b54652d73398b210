// Codex reports a command as one line, such as `/bin/bash -lc 'npm test'`, in which it has quoted each argument.

/**
 * The model may choose the shell. A shell outside these system folders could be a program that the seat has written.
 */
const start = /^(?:\/usr|\/usr\/local|\/opt\/homebrew|\/run\/current-system\/sw)?\/bin\/(?:ba|z)?sh -l?c /;
const piece = /'([^']*)'|"((?:[^"\\]|\\["\\$`])*)"|([^\s'"\\]+)/gy;

/** Returns the script, if the line passes exactly one script to a system shell. */
export function scriptOf(line: string): string | undefined {
  const word = line.replace(start, '');
  const pieces = [...word.matchAll(piece)];
  if (word === line || pieces.map(([text]) => text).join('') !== word) return undefined;
  return pieces.map(([, single, double, bare]) => single ?? bare ?? double?.replace(/\\(.)/g, '$1')).join('');
}
