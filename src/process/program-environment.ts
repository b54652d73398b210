import type { Environment } from './machine.ts';

/** Variables that describe the client's terminal. A program on our PTY would trust them over its real terminal. */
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

/** Overrides for a program that runs in the supervisor's emulated terminal. Undefined removes a variable. */
export const emulatedTerminal: Partial<Environment> = {
  ...Object.fromEntries(outerTerminal.map((name) => [name, undefined])),
  TERM: 'xterm-256color',
};

/** Later layers win. */
export function layered(...layers: Partial<Environment>[]): Environment {
  const variables = Object.entries(Object.assign({}, ...layers) as Partial<Environment>);
  return Object.fromEntries(variables.filter((entry): entry is [string, string] => entry[1] !== undefined));
}
