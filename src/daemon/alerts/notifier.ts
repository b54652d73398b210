import { setTimeout as delay } from 'node:timers/promises';
import pLimit from 'p-limit';
import { isPerson, type Caller } from '../../core/caller.ts';
import { logFailure } from '../../core/log.ts';
import { feedCommand } from '../../process/feed-command.ts';
import type { Alert } from '../../protocol/alert.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';

const timeoutMs = 10_000;
const mostQueued = 100;

/** Runs `notify_command`, one alert at a time. A slow or broken command blocks no work. */
export class Notifier {
  /** The last known command, for when the settings were deleted with the home. */
  fallback?: string[];
  private readonly oneAtATime = pLimit(1);
  private caller?: Caller;
  /** Alerts from before the first caller, which had no environment to run in. */
  private readonly waiting: Alert[] = [];

  constructor(private readonly settings: Pick<SettingsFile, 'current'>) {}

  /** The command needs a PATH and a display, so it borrows a caller's environment, preferably the person's. */
  noteCaller(caller: Caller): void {
    if (!caller.nested && (isPerson(caller) || !this.caller || !isPerson(this.caller))) this.caller = caller;
    for (const alert of this.waiting.splice(0)) this.tell(alert);
  }

  tell(alert: Alert): void {
    const { notify_command: argv = this.fallback } = this.settings.current();
    if (!argv || this.oneAtATime.pendingCount >= mostQueued) return;
    if (!this.caller) return void this.waiting.push(alert);
    const command = { argv, cwd: '/', env: this.caller.env };
    this.oneAtATime(() => feedCommand(command, `${JSON.stringify(alert)}\n`, timeoutMs)).catch(logFailure);
  }

  /** Gives the alerts that are still in line a moment to go out, before the supervisor exits. */
  async drain(): Promise<void> {
    await Promise.race([this.oneAtATime(() => {}), delay(timeoutMs)]);
  }
}
