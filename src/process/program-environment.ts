import type { Environment } from './machine.ts';

/** These describe the terminal that a client runs in, and a program would trust them over its own. */
const outerTerminal = [
  'COLUMNS',
  'LINES',
  'TERM_PROGRAM',
  'TERM_PROGRAM_VERSION',
  'KITTY_WINDOW_ID',
  'TMUX',
  'TMUX_PANE',
  'STY',
];

/** What changes for a program whose terminal is the supervisor's. Undefined takes a variable out. */
export const emulatedTerminal: Partial<Environment> = {
  ...Object.fromEntries(outerTerminal.map((name) => [name, undefined])),
  TERM: 'xterm-256color',
};

/** Later layers win. */
export function layered(...layers: Partial<Environment>[]): Environment {
  const variables = Object.entries(Object.assign({}, ...layers) as Partial<Environment>);
  return Object.fromEntries(variables.filter((entry): entry is [string, string] => entry[1] !== undefined));
}
