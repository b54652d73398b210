import { builtInProviders } from '../../providers/built-in.ts';

const declared = (kind: 'usual' | 'prefixes'): string[] =>
  builtInProviders.flatMap(({ variables }) => variables?.[kind] ?? []);

/** Listed even while unset, so that a key exported later works without running `setup` again. */
const always = [
  'TMUX TMUX_PANE TMUX_TMPDIR SSH_AUTH_SOCK',
  'XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS',
  'HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy NODE_EXTRA_CA_CERTS SSL_CERT_FILE',
  ...declared('usual'),
].flatMap((names) => names.split(' '));

const prefixes = [...declared('prefixes'), 'AWS_', 'AZURE_', 'DISABLE_'];
const isOfAgents = (name: string): boolean =>
  name.endsWith('_API_KEY') || prefixes.some((prefix) => name.startsWith(prefix));
/**
 * Variables that a CLI sets for the commands of one chat. They are left out, as `setup` may be running in such a chat.
 */
const ofOneChat = /_(SESSION|THREAD|ENTRYPOINT|EXECPATH|SANDBOX|PROJECT_DIR|PID|MANAGED|CI)(_|$)/;

/** The names of the variables that seats need. No value is ever written. */
export function passedOn(env: NodeJS.ProcessEnv): string[] {
  const present = Object.keys(env).filter((name) => isOfAgents(name) && !ofOneChat.test(name));
  return [...new Set([...always, ...present.sort()])];
}
