import pLimit from 'p-limit';
import type { Caller } from '../../core/caller.ts';
import { memberNamed } from '../../core/roster/members.ts';
import { notInstalled, type Roster } from '../../core/roster/roster.ts';
import { checkFolder } from '../../core/seats/seat-plan.ts';
import type { Machine } from '../../process/machine.ts';
import { emulatedTerminal, layered } from '../../process/program-environment.ts';
import { newId } from '../../protocol/ids.ts';
import type { Params } from '../../protocol/requests.ts';
import type { ScreenCard } from '../../protocol/screen.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { startProgram } from './live-screen.ts';
import type { Screens } from './screens.ts';

/** The hosts that run in a pane: at most one per provider and folder. */
export class Bosses {
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly settings: SettingsFile,
    private readonly machine: Machine,
    private readonly roster: Roster,
    private readonly screens: Screens,
  ) {}

  open(caller: Caller, { provider, cwd, connecting, args }: Params<'open_boss'>): Promise<ScreenCard> {
    const { settings, machine, roster, screens } = this;
    return this.oneAtATime(async () => {
      const known = screens.cards.find(
        (card) => card.kind === 'boss' && card.provider === provider && card.cwd === cwd,
      );
      if (known) return known;
      const member = memberNamed(settings.current(), provider);
      const { executable, env } = await roster.locate(member, caller);
      if (!executable) throw notInstalled(member);
      await checkFolder(cwd, machine);

      const argv = [executable, ...member.command.slice(1), ...connecting, ...args];
      const command = { argv, cwd, env: layered(env, emulatedTerminal) };
      const card: ScreenCard = { kind: 'boss', screen_id: newId(), provider, cwd, args };
      await screens.open(card, caller, () =>
        startProgram((size, onText) => machine.spawnBoss(command, card.screen_id, size, onText)),
      );
      return card;
    });
  }
}
