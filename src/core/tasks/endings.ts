// The status and error of a task that does not succeed.
import { LinkLost } from '../../process/remote/link-errors.ts';
import type { Answer } from '../../protocol/prompt.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { Cooldown } from '../../protocol/roster.ts';
import type { TaskError } from '../../protocol/task.ts';
import type { Provider, TurnEnd } from '../../providers/provider.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { abridged } from '../../text/bytes.ts';
import { logFailure } from '../log.ts';

/** Why a task is being ended from outside. */
export type Stop =
  | { status: 'cancelled'; by: 'boss' | 'user' }
  | { status: 'cancelled'; by: 'supervisor'; error: TaskError }
  /** `isAsked`: somebody ran `stop --force`, so this is not a crash. */
  | { status: 'interrupted'; isAsked?: boolean };

export type Ending = Pick<TaskRecord, 'status' | 'error' | 'cancelled_by' | 'replacement'>;

const whatIsLeft: Record<TaskRecord['stage'], string> = {
  admit: 'It had not started, so it changed no files.',
  prepare: 'What it had done to files remains.',
  turn: 'What it had done to files remains.',
  check: 'The seat had finished, so its answer and its changes to files remain.',
  done: '',
};

/** An ending's message without its `whatIsLeft` sentence. */
export function causeIn(message: string): string {
  return Object.values(whatIsLeft).reduce((rest, sentence) => rest.replace(sentence, ''), message);
}

export function endingOfStop(stop: Stop, { stage }: Pick<TaskRecord, 'stage'>): Ending {
  if (stop.status === 'interrupted') {
    const message = `The supervisor stopped before this task ended. ${whatIsLeft[stage]}`;
    return { status: 'interrupted', error: { code: 'supervision_lost', message } };
  }
  if (stop.by === 'supervisor')
    return { status: 'cancelled', error: { ...stop.error, message: `${stop.error.message} ${whatIsLeft[stage]}` } };
  const message = `Cancelled by the ${stop.by === 'user' ? 'person' : 'boss'}. ${whatIsLeft[stage]}`;
  return { status: 'cancelled', cancelled_by: stop.by, error: { code: 'cancelled', message } };
}

/** A denied permission is not an obstacle, because a retry would bypass somebody's decision. */
export function obstacleOf({ code, until }: Pick<Cooldown, 'code' | 'until'>): TaskRecord['obstacle'] {
  if (code === 'permission_denied') return undefined;
  if (code !== 'insufficient_quota') return { cause: 'account' };
  return { cause: 'rate_limit', until: until === undefined ? undefined : Date.parse(until) };
}

export function endingOfDenial(answer: Answer | undefined): Ending {
  const message = `The prompt was denied, so the task did not start.${reasonIn(answer)}`;
  return { status: 'blocked', error: { code: 'permission_denied', message } };
}

export function reasonIn(answer: Answer | undefined): string {
  return answer?.decision === 'deny' && answer.reason ? ` The reason: ${answer.reason}` : '';
}

export function endingOfError(error: unknown, { stage }: TaskRecord): Ending {
  if (error instanceof LinkLost) {
    const message = `${error.message}\n${whatIsLeft[stage]} Its thread can be continued.`;
    return { status: 'interrupted', error: { code: 'link_lost', message } };
  }
  if (!(error instanceof Refusal)) {
    logFailure(error);
    return { status: 'failed', error: { code: 'internal_error', message: messageOf(error) } };
  }
  const code = error.code === 'state_write_failed' ? error.code : 'launch_error';
  const message = `${error.message}\n${error.next}`;
  return { status: 'failed', error: { code, message }, replacement: error.replacement };
}

export function endingOfTurn(
  end: Exclude<TurnEnd, { status: 'succeeded' }>,
  provider: Provider,
  host: string | undefined,
  isResume: boolean,
): Ending {
  if (end.status === 'cancelled') {
    const message = `${provider.id} cancelled its own turn, although seatmux did not ask it to.`;
    return { status: 'failed', error: { code: 'provider_error', message } };
  }
  const error = { code: end.code, message: abridged(end.message, 2000) };
  const message = [error.message, ...adviceFor(error, provider, host, isResume)].join('\n');
  return { status: end.status, error: { ...error, message } };
}

// Codex gives its MCP servers little more than HOME and PATH, and a seat's environment is its dispatcher's.
const codexEnvironment =
  'Codex passes few variables to seatmux: list any that this CLI needs in env_vars under [mcp_servers.seatmux] in ~/.codex/config.toml, then start Codex again.';

/** What to do about a task's error, where seatmux knows. */
function adviceFor(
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
    ...(isLogin ? [provider.advice.login] : []),
    ...(needsVariable && host === 'codex' ? [codexEnvironment] : []),
    ...(code === 'insufficient_quota' ? ['Continue this thread with its session_id once the limit resets.'] : []),
    ...(code === 'billing_error' ? [`Have the person check the billing of the account that ${provider.id} uses.`] : []),
    ...(code === 'launch_error' ? [launch] : []),
  ];
}
