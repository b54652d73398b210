// seatmux never writes to a thread that an outside process has open. The task's seat moves to a copy of the thread.
import type { LocalMachine } from '../../process/local-machine.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Place } from '../../providers/sessions/sessions.ts';
import type { Database } from '../../store/sqlite.ts';
import { threadLeftAt } from '../../store/tasks.ts';
import type { Choice } from '../roster/roster.ts';
import { openingOn, Outsiders, wasUsedSince, type Opening } from '../seats/open-elsewhere.ts';
import type { SeatPool } from '../seats/seat-pool.ts';
import type { Ending } from './endings.ts';
import type { LiveTask } from './live-task.ts';

export class OpenThreads {
  constructor(
    private readonly database: Database,
    private readonly local: LocalMachine,
    private readonly pool: SeatPool,
  ) {}

  /** For a thread that is new to seatmux, refuses up front what `guard` would refuse later. */
  async checkAdoption(sessionId: string, choice: Choice, cwd: string): Promise<void> {
    const { provider } = choice.member;
    if (provider.abilities.fork || !choice.machine.isConnected) return;
    const { opening } = await this.look(sessionId, choice, cwd);
    if (opening) throw cannotFork(provider.id, opening);
  }

  /**
   * Makes the task fork its thread if that is open elsewhere. Call it just before the task's turn. The seat keeps its
   * worktree and its place in a flow, and the flow continues in the task's final thread. Returns an ending if the CLI
   * cannot fork.
   */
  async guard(task: LiveTask, choice: Choice): Promise<Ending | undefined> {
    const { spec, cwd, seat_id } = task.record;
    const { session_id } = spec;
    if (session_id === undefined) return undefined;
    const { provider } = choice.member;
    if (provider.sessions?.locks && this.pool.isWarmOn(seat_id, session_id)) return undefined;
    const { opening, wasUsed } = await this.look(session_id, choice, cwd);
    // End a warm process: it has not seen the turns that the person added, and would continue without them.
    if (opening ?? wasUsed) await this.pool.cool(seat_id);
    if (!opening) return undefined;
    if (!provider.abilities.fork) {
      const { message, next } = cannotFork(provider.id, opening);
      return { status: 'failed', error: { code: 'unsupported', message: `${message}\n${next}` } };
    }
    task.set({ spec: { ...spec, session_id: undefined, fork_of: { session_id, cwd } } });
    const next = "Send follow-ups to this task's thread, because the original lacks this turn.";
    task.warn([opening.fact, 'This task forks the thread, and the seat continues in the copy.', next].join(' '));
    return undefined;
  }

  private async look(
    sessionId: string,
    choice: Choice,
    cwd: string,
  ): Promise<{ opening?: Opening; wasUsed?: boolean }> {
    const { member, machine, env } = choice;
    const { provider } = member;
    const leftAt = await threadLeftAt(this.database, sessionId);
    if (machine.name)
      return leftAt === undefined ? { opening: await openingOn(machine, provider, sessionId, env) } : {};
    const place: Place = { cwd, realCwd: (await machine.realPath(cwd)) ?? cwd, env };
    const wasUsed = await wasUsedSince(leftAt, provider, sessionId, place);
    const outsiders = await Outsiders.of(provider, place, this.local);
    return { opening: outsiders.opening(sessionId, { isNew: leftAt === undefined, wasUsed }), wasUsed };
  }
}

function cannotFork(provider: string, { fact }: Opening): Refusal {
  const lack = `${provider} cannot fork it.`;
  return new Refusal('unsupported', [fact, lack].join(' '), { next: 'Close that program, then try again.' });
}
