import type { TaskError } from '../../protocol/task.ts';
import type { Provider } from '../../providers/provider.ts';

// Codex gives its MCP servers little more than HOME and PATH, and a seat's environment is its dispatcher's.
const codexEnvironment =
  'Codex passes few variables to seatmux: list any that this CLI needs in env_vars under [mcp_servers.seatmux] in ~/.codex/config.toml, then start Codex again.';

/** What to do about a task's error, where seatmux knows. */
export function adviceFor(
  { code, message }: TaskError,
  provider: Provider,
  host: string | undefined,
  isResume: boolean,
): string[] {
  const isLogin = code === 'authentication_failed' || code === 'invalid_api_key';
  const needsVariable = isLogin || /environment variable/i.test(message);
  const launch = isResume
    ? `If ${provider.id} has no such thread in this folder, check the session's id and folder, or start a new seat.`
    : `Check that ${provider.id} works when it is run by hand in the same folder.`;
  return [
    ...(isLogin ? [provider.mends.login] : []),
    ...(needsVariable && host === 'codex' ? [codexEnvironment] : []),
    ...(code === 'insufficient_quota' ? ['Continue this thread with its session_id once the limit resets.'] : []),
    ...(code === 'billing_error' ? [`Have the person check the billing of the account that ${provider.id} uses.`] : []),
    ...(code === 'launch_error' ? [launch] : []),
  ];
}
