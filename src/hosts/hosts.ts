import { Refusal } from '../protocol/refusal.ts';
import { didYouMean } from '../text/nearest.ts';
import { claude } from './claude.ts';
import { codebuddy } from './codebuddy.ts';
import { codex } from './codex.ts';
import { grok } from './grok.ts';
import type { Host, PaneHost } from './host.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';

/** The hosts that `setup` can configure. */
export const hosts: Host[] = [claude, codex, grok, codebuddy, opencode, pi];
const paneHosts = [claude, codex];

export function hostNamed(name: string): PaneHost {
  const wanted = name.trim().toLowerCase();
  const host = paneHosts.find(({ id }) => id === wanted);
  if (host) return host;
  const known = paneHosts.map(({ id }) => id);
  throw new Refusal('unsupported', `${JSON.stringify(name)} cannot run as a boss in a pane.`, {
    next: `${didYouMean(wanted, known)}Use one of: ${known.join(', ')}. \`seatmux setup\` connects any other host.`,
  });
}
