// Claude Code retries a failed call for three minutes, which carries a task through an outage. No retry fixes a login,
// a bill or a quota, but its notices of them lack the server's message, and so the time at which a limit resets.
import type { TurnEnd } from '../../provider.ts';
import { blockCodeOf } from '../failure.ts';
import type { Control } from './control.ts';
import { sideAnswerSchema, type Retry } from './messages.ts';

/** About eight seconds, in which a token can be refreshed or a burst limit can pass. */
const patience = 5;
const question = '<system-reminder>This only checks the connection. Reply with one word.</system-reminder>';

export function causeOf({ error, error_status }: Retry): string {
  return error_status ? `${error} (HTTP ${error_status})` : `No reply from the model (${error})`;
}

/**
 * How the turn is to end, if further retries are of no use. It makes one last call beside the thread, with no retries,
 * which brings the server's message at once.
 */
export async function lastingBlock(retry: Retry, control: Control): Promise<TurnEnd | undefined> {
  const code = blockCodeOf(retry.error, retry.error_status);
  if (!code || retry.attempt < patience) return undefined;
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
