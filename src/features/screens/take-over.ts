import { join } from 'node:path';
import type { Caller } from '../../core/caller.ts';
import type { Roster } from '../../core/roster/roster.ts';
import type { SeatPool } from '../../core/seats/seat-pool.ts';
import type { Program } from '../../core/seats/seat-process.ts';
import type { TakenOver } from '../../core/seats/taken-over.ts';
import type { Events } from '../../core/tasks/events.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { Workspaces } from '../../core/workspaces.ts';
import type { Machine } from '../../process/machine.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { ScreenCard } from '../../protocol/screen.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { startProgram, type LiveScreen } from './live-screen.ts';
import { planScreen, type ScreenPlan } from './screen-plan.ts';
import type { Screens } from './screens.ts';

/** Opens a seat's thread in its CLI's own screen, as the thread's only process. */
export class TakeOver {
  private readonly bySeat = new Map<string, Promise<LiveScreen>>();

  constructor(
    private readonly settings: SettingsFile,
    private readonly machine: Machine,
    private readonly workspaces: Workspaces,
    private readonly roster: Roster,
    private readonly tasks: Tasks,
    private readonly pool: SeatPool,
    private readonly takenOver: TakenOver,
    private readonly screens: Screens,
    private readonly events: Events,
  ) {}

  async open(caller: Caller, { invocation_id, cancel }: Params<'take_over'>): Promise<ScreenCard> {
    const { workspaces, tasks, pool, takenOver, screens, events } = this;
    const task = await tasks.lastOnSeat((await tasks.findWorking(invocation_id)).seat_id);
    const { seat_id, provider, cwd } = task;
    const [plan, workspace] = await Promise.all([
      planScreen(task, caller, this.settings.current(), this.roster, this.machine),
      workspaces.find(task.workspace_id),
    ]);

    // Nothing is awaited between these checks and `take`, so neither a task nor another room can slip in.
    const known = this.bySeat.get(seat_id);
    if (known) return (await known).card;
    const live = tasks.liveRecords.find((each) => each.seat_id === seat_id);
    if (live && !cancel) {
      throw new Refusal('seat_busy', `This seat has task ${live.id} ${live.status}.`, {
        next: 'Wait for it to end, or cancel it.',
      });
    }
    const release = takenOver.take(task);
    const opened = screens.open({ kind: 'held', screen_id: newId(), seat_id, provider, cwd }, caller, async () => {
      if (live) await tasks.stop(live.id, { status: 'cancelled', by: 'user' });
      await pool.cool(seat_id);
      return this.start(plan, seat_id);
    });
    this.bySeat.set(seat_id, opened);
    const letGo = (wasOpened: boolean): void => {
      this.bySeat.delete(seat_id);
      release(wasOpened);
    };
    const screen = await opened.catch((error: unknown) => {
      letGo(false);
      throw error;
    });

    // No notice for a meeting member: the boss finds out when it next calls on that member.
    const tellBoss = (): void =>
      void (workspace.owner !== 'user' && !task.owner?.conversation && events.emit('stepped_in', task));
    // If a task was cancelled, its end has already notified the boss.
    if (!live) tellBoss();
    void screen.closed.then(() => {
      letGo(true);
      tellBoss();
    });
    return screen.card;
  }

  /** Safe to repeat. */
  async handBack(screenId: string): Promise<void> {
    const { screens } = this;
    if (screens.cards.some(({ kind, screen_id }) => kind === 'held' && screen_id === screenId))
      await screens.find(screenId).end();
  }

  private async start(plan: ScreenPlan, seatId: string): Promise<Program> {
    const { machine } = this;
    const folder = await machine.makeScratch();
    try {
      const { command, files } = plan(folder);
      for (const [name, text] of Object.entries(files)) await machine.writeFile(join(folder, name), text);
      const program = await startProgram((size, onText) => machine.spawnInTerminal(command, seatId, size, onText));
      void program.child.exited.then(() => machine.removeScratch(folder));
      return program;
    } catch (error) {
      await machine.removeScratch(folder);
      throw error;
    }
  }
}
