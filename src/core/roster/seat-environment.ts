import type { Environment } from '../../process/machine.ts';

/** What a host sets for its own children. A seat that inherited these would take itself for part of that host's chat. */
const hostMarker =
  /^(CLAUDECODE|CLAUDE_(PROJECT_DIR|PID|EFFORT|ENV_FILE)|CLAUDE_CODE_(SESSION_\w+|ENTRYPOINT|EXECPATH|SSE_PORT|CHILD_SESSION|MESSAGING_\w+)|CODEX_(THREAD_ID|SESSION_ID|CI|SANDBOX\w*)|(SEATMUX|AGENTNAVE)_HOST_SESSION_ID)$/;

const shellNoise = /^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|TMUX_PANE|TERM_SESSION_ID|WINDOWID|npm_\w+)$/;

export function withoutHostMarkers(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !hostMarker.test(name)));
}

/** The same for two environments that differ only in what a shell changes by itself. */
export function comparableEnvironment(env: Environment): [string, string][] {
  return Object.entries(env)
    .filter(([name]) => !shellNoise.test(name))
    .sort(([a], [b]) => (a < b ? -1 : 1));
}
