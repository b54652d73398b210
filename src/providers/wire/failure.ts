import type { BlockCode } from '../../protocol/task.ts';
import type { TurnEnd } from '../provider.ts';

const badKey = /(invalid|incorrect)[ _-](x-)?api[ _-]key|api key (is )?(invalid|not valid)/i;
const signedOut =
  /unauthori[sz]ed|authentication[ _](required|failed|error|expired)|failed to authenticate|not (logged|signed) in|please (log|sign) ?in/i;
const billing = /billing[ _]error|payment required|credit balance|insufficient (credits?|balance|funds)/i;
const quota =
  /insufficient_quota|quota (has been )?(exceeded|exhausted|reached)|exceeded your.{0,20} quota|(usage|rate)[ _]limit|resource_exhausted/i;
const statusInText = /(?:^|status|error|failure|http|code)\W{0,3}(40[12]|429)\b/i;

/** Recognises an error that only the person can fix, by its HTTP status if it has one, or else by its wording. */
export function blockCodeOf(message: string, httpStatus?: number | null): BlockCode | undefined {
  const status = httpStatus ?? Number(statusInText.exec(message)?.[1]);
  if (status >= 500) return undefined;
  if (status === 402) return 'billing_error';
  if (status === 429) return 'insufficient_quota';
  if (badKey.test(message)) return 'invalid_api_key';
  if (status === 401 || signedOut.test(message)) return 'authentication_failed';
  if (billing.test(message)) return 'billing_error';
  return quota.test(message) ? 'insufficient_quota' : undefined;
}

export function failure(
  message: string,
  code?: BlockCode,
  otherwise: 'provider_error' | 'launch_error' | 'unsupported' = 'provider_error',
): TurnEnd {
  return code ? { status: 'blocked', code, message } : { status: 'failed', code: otherwise, message };
}

export function takesNoImages(who: string): TurnEnd {
  const message = `${who} takes no images. Choose a model that does, or another CLI such as claude or codex.`;
  return { status: 'failed', code: 'unsupported', message };
}
