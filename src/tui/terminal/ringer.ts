import type { Writable } from 'node:stream';
import type { Alert } from '../../protocol/alert.ts';
import type { Settings } from '../../settings/schema.ts';
import { safeLine } from '../../text/safe-text.ts';

/** Alerts that come together ring once. */
const quietMs = 2000;

/** The bell, and a desktop notification through the terminal (OSC 9). */
export function ringer(stdout: Writable, env: NodeJS.ProcessEnv, settings: () => Settings): (alert: Alert) => void {
  let rangAt = -Infinity;
  return ({ title, text }) => {
    const { bell, desktop_notifications } = settings();
    if (desktop_notifications) {
      const sequence = `\x1b]9;${safeLine(`seatmux: ${title}: ${text}`)}\x07`;
      stdout.write(env.TMUX ? `\x1bPtmux;\x1b${sequence}\x1b\\` : sequence);
    }
    if (!bell || Date.now() - rangAt < quietMs) return;
    rangAt = Date.now();
    stdout.write('\x07');
  };
}
