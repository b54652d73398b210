import pLimit from 'p-limit';
import { feedCommand } from '../../process/feed-command.ts';
import type { Alert } from '../../protocol/attention-requests.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { isPerson, type Caller } from '../caller.ts';
import { logFailure } from '../log.ts';

const timeoutMs = 10_000;
const longestLine = 100;

/** Runs `notify_command`, one alert at a time. A slow or broken one holds up no work. */
export class Notifier {
  private readonly inTurn = pLimit(1);
  private caller?: Caller;

  constructor(private readonly settings: Pick<SettingsFile, 'current'>) {}

  /** The supervisor has no environment to speak of, and a notifier needs its PATH and its display: the person's, if known. */
  noteCaller(caller: Caller): void {
    if (!caller.nested && (isPerson(caller) || !this.caller || !isPerson(this.caller))) this.caller = caller;
  }

  tell(alert: Alert): void {
    const { notify_command: argv } = this.settings.current();
    if (!argv || this.inTurn.pendingCount >= longestLine) return;
    const command = { argv, cwd: '/', env: this.caller?.env ?? {} };
    this.inTurn(() => feedCommand(command, `${JSON.stringify(alert)}\n`, timeoutMs)).catch(logFailure);
  }
}
