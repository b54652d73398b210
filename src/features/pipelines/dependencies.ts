// `after`: the tasks and rounds that a pipeline waits for, and builds on.
import type { Caller } from '../../core/caller.ts';
import type { Flows } from '../../core/flows/flows.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { Waits } from '../../core/waits/waits.ts';
import { hasShortfall } from '../../protocol/meeting.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { isFinished, type Update } from '../../protocol/replies.ts';
import { endedWell } from '../../protocol/status.ts';
import type { State } from './state.ts';

export class Dependencies {
  constructor(
    private readonly tasks: Tasks,
    private readonly flows: Flows,
    private readonly waits: Waits,
  ) {}

  /** Only work that exists can be named, and a pipeline's own id is made later, so there can be no cycle. */
  async find(caller: Caller, ids: string[] = []): Promise<State['after']> {
    const subjects = await Promise.all(ids.map((id) => this.waits.find(caller, id, 'wait')));
    for (const { id, flow, isEndless } of subjects) {
      if (isEndless) throw invalid(`${id} never ends, so nothing can come after it.`, 'Name a task or a round.');
      const { part_of, conversation } = (flow ? undefined : (await this.tasks.find(id)).owner) ?? {};
      if (part_of !== undefined && (conversation ?? this.flows.withPending(part_of)))
        throw invalid(`Task ${id} is only a part of ${part_of}.`, `Name ${part_of} in after.`);
    }
    return [...new Map(subjects.map(({ id, workspace_id, flow }) => [id, { id, workspace_id, flow }])).values()];
  }

  /** Takes the answers of those that have ended well, and stops the pipeline if any has not. */
  async settle(state: State): Promise<State> {
    const after: State['after'] = [];
    const answers = [...state.answers];
    for (const subject of state.after) {
      const update = this.flows.withPending(subject.id) ? {} : await this.waits.look(subject);
      const shortfall = isFinished(update) ? shortfallOf(update) : undefined;
      if (shortfall) {
        const message = `It was to come after ${subject.id}, which ${shortfall}. It had not started, so it changed no files.`;
        return { ...state, after: [], stopped: { status: 'cancelled', error: { code: 'dependency_failed', message } } };
      }
      if (!isFinished(update)) after.push(subject);
      // A thread has its own answer already.
      else if (subject.id !== state.thread?.of) answers.push(...(await this.answersIn(update)));
    }
    return { ...state, after, answers, began_at: after.length > 0 ? undefined : Date.now() };
  }

  private async answersIn({ task, round }: Update): Promise<string[]> {
    if (round) return round.entries.flatMap(({ kind, message_id }) => (kind === 'answer' ? message_id : []));
    const good = task?.candidates?.filter(({ outcome }) => endedWell(outcome)) ?? [];
    const looks = good.map(({ invocation_id: id }) => this.waits.look({ id, workspace_id: '' }));
    return [task, ...(await Promise.all(looks)).map((update) => update.task)].flatMap((each) => each?.message_id ?? []);
  }
}

function shortfallOf({ task, round }: Update): string | undefined {
  if (!round) return endedWell(task?.outcome) ? undefined : `ended as ${task?.outcome}`;
  if (round.status !== 'finished') return `ended as ${round.status}`;
  return round.absent ? 'lost members' : hasShortfall(round) ? 'has unfinished answers' : undefined;
}

const invalid = (message: string, next: string): Refusal => new Refusal('invalid_argument', message, { next });
