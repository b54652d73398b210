import { RequestError } from '@agentclientprotocol/sdk';
import { messageOf } from '../../../protocol/refusal.ts';
import type { TurnEnd } from '../../provider.ts';
import { blockCodeOf, failure } from '../failure.ts';
import type { Dialect } from './dialect.ts';

const signInRequired = -32000;

/** ACP has an error code only for a missing sign-in, so other causes are recognised from the message and its data. */
export function outcomeOf(
  error: unknown,
  dialect: Dialect,
  otherwise: Parameters<typeof failure>[2],
  context = '',
): TurnEnd {
  if (!(error instanceof RequestError)) return failure(context + messageOf(error), undefined, otherwise);
  const { code, data } = error;
  const detail = typeof data === 'string' ? data : data && Object.keys(data).length > 0 ? JSON.stringify(data) : '';
  const message = detail ? `${error.message} (${detail})` : error.message;
  const blockCode =
    dialect.blockCode?.(error) ??
    blockCodeOf(message) ??
    (code === signInRequired ? 'authentication_failed' : undefined);
  return failure(context + message, blockCode, otherwise);
}
