import { join } from 'node:path';
import type { Machine } from '../../process/machine.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { ScreenCard } from '../../protocol/screen-requests.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Caller } from '../../core/caller.ts';
import type { Events } from '../../core/tasks/events.ts';
import type { Roster } from '../../core/roster/roster.ts';
import type { SeatPool } from '../../core/seats/seat-pool.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { Workspaces } from '../../core/workspaces.ts';
import type { Holds } from '../../core/seats/taken-over.ts';
import { startProgram, type LiveScreen, type Program } from './live-screen.ts';
import { planScreen, type ScreenPlan } from './screen-plan.ts';
import type { Screens } from './screens.ts';

interface Parts {
  settings: SettingsFile;
  machine: Machine;
  events: Events;
  workspaces: Workspaces;
  roster: Roster;
  tasks: Tasks;
  pool: SeatPool;
  holds: Holds;
  screens: Screens;
}

/** Opens a seat's thread in its CLI's own screen, as the thread's only process. */
export class TakeOver {
  private readonly bySeat = new Map<string, Promise<LiveScreen>>();

  constructor(private readonly parts: Parts) {}

  async open(caller: Caller, { invocation_id, cancel }: Params<'take_over'>): Promise<ScreenCard> {
    const { workspaces, tasks, pool, holds, screens, events } = this.parts;
    const task = await tasks.lastOnSeat(invocation_id);
    const { seat_id, provider, cwd } = task;
    const [plan, workspace] = await Promise.all([
      planScreen(task, caller, this.parts),
      workspaces.find(caller, task.workspace_id),
    ]);

    // Nothing is awaited between these checks and the hold, so neither a task nor another room can slip in.
    const known = this.bySeat.get(seat_id);
    if (known) return (await known).card;
    const live = this.liveOn(task);
    if (live && !cancel) {
      throw new Refusal('seat_busy', `This seat has task ${live.id} ${live.status}.`, {
        next: 'Wait for it to end, or cancel it.',
      });
    }
    const release = holds.take(task);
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

    // A member's boss hears of it when it next calls on that member.
    const tellBoss = (): void => void (workspace.owner !== 'user' && !task.meeting && events.emit('stepped_in', task));
    // The end of a cancelled task has said it.
    if (!live) tellBoss();
    void screen.closed.then(() => {
      letGo(true);
      tellBoss();
    });
    return screen.card;
  }

  /** Safe to repeat. */
  async handBack(screenId: string): Promise<void> {
    const { screens } = this.parts;
    if (screens.cards.some(({ kind, screen_id }) => kind === 'held' && screen_id === screenId))
      await screens.find(screenId).end();
  }

  private liveOn({ seat_id }: TaskRecord): TaskRecord | undefined {
    return [...this.parts.tasks.live.values()].find(({ record }) => record.seat_id === seat_id)?.record;
  }

  private async start(plan: ScreenPlan, seatId: string): Promise<Program> {
    const { machine } = this.parts;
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
