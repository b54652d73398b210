// A complete example of a kind of flow: one seat writes a draft, and after a pause another seat reviews it.
import * as z from 'zod';
import type { Caller } from '../../../src/core/caller.ts';
import type { Flow, FlowEvent, FlowKind, Reading, Step } from '../../../src/core/flows/flow.ts';
import { answerId } from '../../../src/core/tasks/messages.ts';
import type { Supervisor } from '../../../src/daemon/supervisor.ts';
import { newId } from '../../../src/protocol/ids.ts';

const stateSchema = z.object({ cwd: z.string(), pause: z.number(), task: z.string(), isLast: z.boolean().optional() });
type State = z.infer<typeof stateSchema>;
type Place = Pick<Flow<State>, 'id' | 'workspace_id' | 'state'>;

export class TwoSteps implements FlowKind<State> {
  readonly name = 'two-steps';
  readonly state = stateSchema;

  constructor(private readonly supervisor: Supervisor) {
    supervisor.flows.define(this);
  }

  async open(caller: Caller, cwd: string, pause = 0): Promise<string> {
    const { flows, workspaces } = this.supervisor;
    const flow = { id: newId(), workspace_id: (await workspaces.of(caller)).id, state: { cwd, pause, task: '' } };
    await flows.serve(this, flow.id, async (_, commit) => commit(await this.starting(flow, caller, 'Draft')));
    return flow.id;
  }

  async next(flow: Flow<State>, event: FlowEvent): Promise<Step<State> | undefined> {
    const { id, workspace_id, state, caller, wake_at } = flow;
    const over = { workspace_id, state, isOver: true, news: [{ kind: 'end' as const, key: id, subjectId: id }] };
    if (event.type === 'task_ended') {
      if (state.isLast || event.task.status !== 'succeeded') return over;
      return { workspace_id, state, pending: { id }, wake_at: Date.now() + state.pause };
    }
    if (event.type === 'timer') return caller ? this.starting(flow, caller, 'Review', [answerId(state.task)]) : over;
    return event.type === 'cancelled' && wake_at !== undefined ? over : undefined;
  }

  async view(id: string, { maxBytes }: Reading) {
    const { flows, tasks, invocations } = this.supervisor;
    const { state, ended_at } = (await flows.load(this, id))!;
    const task = await invocations.withOutput(await tasks.find(state.task), maxBytes);
    return { task: { ...task, reason: ended_at ? ('finished' as const) : ('wait_elapsed' as const) } };
  }

  unfinished({ id }: Flow<State>): string {
    return `${id} (a draft and its review)`;
  }

  private async starting({ id, workspace_id, state }: Place, caller: Caller, step: string, forward?: string[]) {
    const draft = await this.supervisor.dispatcher.draft(caller, {
      spec: { author: caller.kind, provider: 'ann', cwd: state.cwd, forward, queue: true },
      owner: { kind: this.name, flow: id, step, part_of: id },
      workspace_id,
      brief: `${step} it.`,
    });
    const next = { ...state, task: draft.record.id, isLast: forward !== undefined };
    return { workspace_id, state: next, pending: { id }, start: [draft], caller };
  }
}
