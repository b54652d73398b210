import type { Environment } from '../../process/machine.ts';
import { builtInProviders } from '../../providers/built-in.ts';

const hostMarkers = [
  /^(SEATMUX|AGENTNAVE)_HOST_SESSION_ID$/,
  ...builtInProviders.flatMap(({ variables }) => variables?.hostMarker ?? []),
];

const shellNoise = /^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|TMUX_PANE|TERM_SESSION_ID|WINDOWID|npm_\w+)$/;

/** Drops what a host sets for its own children, so that a seat does not act as part of that host's chat. */
export function withoutHostMarkers(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !hostMarkers.some((marker) => marker.test(name))));
}

/** An environment in a form for comparison: sorted, and without the variables that a shell changes automatically. */
export function comparableEnvironment(env: Environment): [string, string][] {
  return Object.entries(env)
    .filter(([name]) => !shellNoise.test(name))
    .sort(([a], [b]) => (a < b ? -1 : 1));
}
