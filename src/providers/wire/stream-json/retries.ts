// Claude Code retries a failed call for three minutes, which carries a task through an outage. Retrying cannot fix a
// login, billing or quota error, so seatmux ends such a turn early. The retry notices lack the server's message, which
// is where the time of a limit's reset is given.
import type { TurnEnd } from '../../provider.ts';
import { blockCodeOf } from '../failure.ts';
import type { Control } from './control.ts';
import { sideAnswerSchema, type Retry } from './messages.ts';

/** Five attempts take about eight seconds: enough for a token to be refreshed or a burst limit to pass. */
const attemptsBeforeCheck = 5;
const question = '<system-reminder>This only checks the connection. Reply with one word.</system-reminder>';

export function causeOf({ error, error_status }: Retry): string {
  return error_status ? `${error} (HTTP ${error_status})` : `No reply from the model (${error})`;
}

/**
 * The turn's outcome, if further retries are of no use.
 * Makes one last call outside the thread, with retries off, to get the server's message at once.
 */
export async function lastingBlock(retry: Retry, control: Control): Promise<TurnEnd | undefined> {
  const code = blockCodeOf(retry.error, retry.error_status);
  if (!code || retry.attempt < attemptsBeforeCheck) return undefined;
  const setRetries = (count: number): Promise<{ error?: string }> =>
    control.request('apply_flag_settings', { settings: { env: { CLAUDE_CODE_MAX_RETRIES: String(count) } } });

  const { error } = await setRetries(0);
  const asked = error === undefined ? await control.request('side_question', { question }) : undefined;
  await setRetries(retry.max_retries);

  const answer = sideAnswerSchema.safeParse(asked?.response).data;
  if (!answer) return { status: 'blocked', code, message: causeOf(retry) };
  const message = /^\(API error: (.*)\)$/s.exec(answer.response)?.[1];
  const lasting =
    message && blockCodeOf(message, message.includes(`${retry.error_status}`) ? retry.error_status : null);
  return lasting ? { status: 'blocked', code: lasting, message } : undefined;
}
