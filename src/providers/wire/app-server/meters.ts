import { shortDuration, unitMs } from '../../../text/duration.ts';
import type { Meter } from '../../provider.ts';
import type { RateLimits } from './messages.ts';

/**
 * `codex` is the account's general limit. Any other limit covers only some models, so its name is added to the window.
 */
export function metersOf(limits: RateLimits): Meter[] {
  const scope = (limits.limitId ?? 'codex') === 'codex' ? '' : ` ${limits.limitName ?? limits.limitId}`;
  return (['primary', 'secondary'] as const).flatMap((rank) => {
    const { usedPercent, windowDurationMins: minutes, resetsAt } = limits[rank] ?? {};
    if (usedPercent === undefined) return [];
    // The server may give a window of five hours as 299 minutes.
    const length = minutes ? shortDuration((minutes < 60 ? minutes : minutes + 3) * unitMs.m) : rank;
    return { window: length + scope, usedPercent, resetsAt: resetsAt ? resetsAt * 1000 : undefined };
  });
}
