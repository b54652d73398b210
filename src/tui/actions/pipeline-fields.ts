import type { PipelineArguments } from '../../protocol/arguments.ts';
import { limits } from '../../protocol/limits.ts';
import { endedWell, hasEnded } from '../../protocol/status.ts';
import { label } from '../../render/rows.ts';
import { dollarsIn, secondsIn, tokensIn } from '../../text/amounts.ts';
import { t, type Phrase } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { ChoiceField, fieldWithHint, type Field, type Option, type TextField } from '../sheets/fields.ts';
import { check } from '../sheets/form.ts';
import type { Workers } from './workers.ts';

const titleColumns = 24;

/** The fields of the new-task form that make the task a pipeline. */
export class PipelineFields {
  private readonly after = ticks('After', () => this.dependencies());
  private readonly review = new ChoiceField<string>('Reviewer', () => {
    const offered = this.workers.options();
    return typeof offered === 'string' ? offered : [['', t('none')], ...offered];
  });
  private readonly attempts = new ChoiceField(
    'Attempts',
    Array.from({ length: limits.attempts }, (_, index): Option<number> => [index + 1, String(index + 1)]),
  );
  private readonly land = ChoiceField.yesOrNo('Land');
  private readonly bestOf = ticks('Best of', () => this.workers.options(({ access }) => access !== 'read'));
  private readonly keepGoing: ChoiceField<boolean>;
  private readonly fallback = ticks('Fallback', () => this.workers.options());
  private readonly timeout = fieldWithHint('Timeout', 'none, or a time such as 90s, 30m or 2h');
  private readonly maxCost = fieldWithHint('Max cost', 'none, or dollars such as 2.50');
  private readonly maxTokens = fieldWithHint('Max tokens', 'none, or a number such as 200k');

  constructor(
    private readonly room: Room,
    private readonly workers: Workers,
  ) {
    this.keepGoing = ChoiceField.yesOrNo('Keep going', room.settings.current().keep_going);
  }

  get all(): Field[] {
    const { after, review, attempts, land, bestOf, keepGoing, fallback, timeout, maxCost, maxTokens } = this;
    return [after, review, attempts, land, bestOf, keepGoing, fallback, timeout, maxCost, maxTokens];
  }

  get hasCandidates(): boolean {
    return this.bestOf.picked.length > 0;
  }

  /** The reason why the task must have a worktree, whatever the Worktree field says. Undefined if it need not. */
  get worktreeReason(): string | undefined {
    if (this.hasCandidates) return t('one for each candidate');
    return this.land.value ? t('yes, to land it') : undefined;
  }

  /** A field that was left alone stays undefined, so a plain task is not made a pipeline. */
  request(): PipelineArguments {
    const { after, review, attempts, land, bestOf, keepGoing, fallback } = this;
    check(bestOf.picked.length !== 1, t('Tick two or more under Best of, or none.'));
    check(!(this.hasCandidates && land.value), t('Candidates cannot land automatically. Set Land to no.'));
    return {
      after: unlessEmpty(after.picked),
      review: review.value ? this.workers.idOf(review.value) : undefined,
      attempts: attempts.value === 1 ? undefined : attempts.value,
      land: land.value || undefined,
      best_of: unlessEmpty(bestOf.picked.map((name) => this.workers.idOf(name))),
      keep_going: keepGoing.value === this.room.settings.current().keep_going ? undefined : keepGoing.value,
      fallback: unlessEmpty(fallback.picked.map((name) => this.workers.idOf(name))),
      timeout_seconds: amountIn(this.timeout, secondsIn, 'Timeout takes a time above 0, such as 30m.'),
      max_cost_usd: amountIn(this.maxCost, dollarsIn, 'Max cost takes dollars above 0, such as 2.50.'),
      max_tokens: amountIn(this.maxTokens, tokensIn, 'Max tokens takes a whole number above 0, such as 200k.'),
    };
  }

  /** The tasks and rounds to wait for: unfinished ones, then those that ended well, each group newest first. */
  private dependencies(): Option<string>[] | string {
    const { newestFirst, meetings } = this.room.state;
    const tasks = newestFirst.filter(
      ({ part_of, meeting, landing, archived }) => !part_of && !meeting && !landing && !archived,
    );
    const rounds = [...meetings.values()]
      .reverse()
      .flatMap(({ title, last_round }) => (last_round ? { title, ...last_round } : []));
    const named = (id: string, title: string): Option<string> => [id, label(title, titleColumns)];
    const all = [
      ...tasks.filter(({ status }) => !hasEnded(status)).map((task) => named(task.invocation_id, task.title)),
      ...rounds.filter(({ status }) => status === 'running').map((round) => named(round.round_id, round.title)),
      ...tasks.filter(({ outcome }) => endedWell(outcome)).map((task) => named(task.invocation_id, task.title)),
      ...rounds.filter(({ status }) => status === 'finished').map((round) => named(round.round_id, round.title)),
    ];
    return all.length > 0 ? all : t('no task to wait for');
  }
}

/** A multiple-choice field that keeps ticked options listed, so a task that fails meanwhile is not silently dropped. */
function ticks(name: Phrase, offer: () => Option<string>[] | string): ChoiceField<string> {
  const ticked = new Set<string>();
  let last: Option<string>[] = [];
  const options = (): Option<string>[] | string => {
    const offered = offer();
    const fresh = typeof offered === 'string' ? [] : offered;
    const gone = last.filter(([value]) => ticked.has(value) && !fresh.some(([other]) => other === value));
    last = [...gone, ...fresh];
    return last.length > 0 ? last : offered;
  };
  return new ChoiceField(name, options, undefined, ticked);
}

function unlessEmpty(values: string[]): string[] | undefined {
  return values.length > 0 ? values : undefined;
}

function amountIn(
  { value }: TextField,
  read: (typed: string) => number | undefined,
  advice: Phrase,
): number | undefined {
  if (value === undefined) return undefined;
  const amount = read(value);
  check(amount, t(advice));
  return amount;
}
