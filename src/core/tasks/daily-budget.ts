// Enforces `daily_cost_usd`: once today's tasks have cost that much, a new task waits for the person's approval.
import type { Answer, DailySpending } from '../../protocol/prompt.ts';
import { sumOfRows } from '../../protocol/seat.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { Database } from '../../store/sqlite.ts';
import { usageTotals } from '../../store/usage.ts';
import { startOfDay } from '../../text/days.ts';
import { logFailure } from '../log.ts';
import { askToSpend } from './consents.ts';
import { reasonIn, type Ending } from './endings.ts';
import type { Events } from './events.ts';
import type { LiveTask } from './live-task.ts';
import type { Prompts } from './prompts.ts';
import type { Scheduler } from './scheduler.ts';

/** A waiting task checks the budget this often, so it notices a new day even after a laptop's sleep. */
const lookAgainMs = 60_000;

export class DailyBudget {
  /** The answer to today's prompt, by round or pipeline. It resolves to undefined if the prompt is withdrawn. */
  private readonly shared = new Map<string, Promise<Answer | undefined>>();
  private sharedOn = 0;

  constructor(
    private readonly database: Database,
    private readonly settings: SettingsFile,
    private readonly scheduler: Scheduler,
    private readonly prompts: Prompts,
    private readonly events: Events,
  ) {}

  /** Calls `takeSlot` once the budget allows the task. Returns an ending if the person denies the prompt. */
  async admit(task: LiveTask, takeSlot: () => Promise<void>): Promise<Ending | undefined> {
    const { id, granted } = task.record;
    if (granted?.includes('budget')) return void (await takeSlot());
    // The budget can run out while the task is queued, so check it again once the task has a slot.
    for (let hasSlot = false; ;) {
      const spending = this.limit === undefined ? undefined : await this.overspending();
      if (!spending && hasSlot) return undefined;
      hasSlot = !spending;
      if (!spending) {
        await takeSlot();
        continue;
      }
      this.scheduler.leave(id);
      task.stopper.signal.throwIfAborted();
      const answer = await task.waitFor('consent', this.answerFor(task, spending));
      if (answer?.decision === 'allow') {
        task.saveSoon({ granted: [...(task.record.granted ?? []), 'budget'] });
        return void (await takeSlot());
      }
      if (answer) {
        const message = `Today's cost has reached daily_cost_usd ($${spending.limit_usd}) and further spending was denied, so the task did not start.${reasonIn(answer)}`;
        return { status: 'blocked', error: { code: 'permission_denied', message } };
      }
    }
  }

  private get limit(): number | undefined {
    return this.settings.current().daily_cost_usd;
  }

  /** Undefined while today's cost is below the limit. */
  private async overspending(): Promise<DailySpending | undefined> {
    const now = Date.now();
    const {
      cost_usd = 0,
      tasks,
      with_cost,
    } = sumOfRows(await usageTotals(this.database, 'provider', startOfDay(now), now));
    const { limit } = this;
    if (limit === undefined || cost_usd < limit) return undefined;
    return { limit_usd: limit, spent_usd: cost_usd, tasks_without_cost: tasks - with_cost };
  }

  /** The tasks of one round or pipeline share a prompt and its answer. */
  private answerFor(task: LiveTask, spending: DailySpending): Promise<Answer | undefined> {
    const whole = task.record.owner?.part_of;
    if (whole === undefined) return this.ask(task, spending);
    const today = startOfDay(Date.now());
    if (this.sharedOn !== today) this.shared.clear();
    this.sharedOn = today;
    const answer =
      this.shared.get(whole) ??
      this.ask(task, spending).then((given) => {
        if (!given) this.shared.delete(whole);
        return given;
      });
    this.shared.set(whole, answer);
    return answer;
  }

  /** Withdraws the prompt once the day has changed or the setting has been raised. */
  private async ask(task: LiveTask, spending: DailySpending): Promise<Answer | undefined> {
    const { prompts, events } = this;
    const lookAgain = (): void =>
      void this.overspending().then((still) => still || prompts.closeAllOf(task, 'budget'), logFailure);
    const timer = setInterval(lookAgain, lookAgainMs).unref();
    events.on('settings', lookAgain);
    const answer = await prompts.askPerson(task, 'budget', askToSpend(task.record, spending));
    clearInterval(timer);
    events.off('settings', lookAgain);
    // A cancel denies this task's prompt, but that denial must not apply to the other tasks that share the prompt.
    return task.stop ? undefined : answer;
  }
}
