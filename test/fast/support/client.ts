import { randomUUID } from 'node:crypto';
import type { WaitReply } from '../../../src/protocol/replies.ts';
import { requests, type Params, type Result } from '../../../src/protocol/requests.ts';
import type { Invocation } from '../../../src/protocol/task.ts';
import { missing } from './agents.ts';
import type { Office } from './office.ts';
import type { Call, Request } from './supervisor.ts';

type Arguments<M extends Request> = Partial<Params<M>>;
type Task = Pick<Invocation, 'invocation_id'>;

interface Options {
  /** If false, the reply's delivery stays leased and unacknowledged, as if the client had stopped reading. */
  acknowledge?: boolean;
  signal?: AbortSignal;
}

/** Acts as a boss, the person, a script or a seat. It uses only the requests that the socket offers. */
export class Client {
  readonly notifications: { name: string; params: unknown }[] = [];

  constructor(
    private readonly office: Office,
    readonly caller: Call['caller'],
  ) {}

  /** Sends a request, adding `request_id` if needed. Settles once the supervisor has finished reacting to it. */
  async request<M extends Request>(method: M, params: Arguments<M> = {}, options: Options = {}): Promise<Result<M>> {
    const once = 'request_id' in requests[method].params.shape && { request_id: randomUUID() };
    const reply = this.send(method, { ...once, ...params }, options);
    await Promise.allSettled([reply, this.office.settle()]);
    await this.office.settle();
    return reply as Promise<Result<M>>;
  }

  /** Starts a task. A new seat uses the provider `ann` and the project's folder, unless `more` overrides them. */
  start(prompt: string, more: Arguments<'start'> = {}) {
    const seat = more.session_id ? {} : { provider: more.seat ? undefined : 'ann', cwd: this.office.project };
    return this.request('start', { prompt, ...seat, ...more });
  }

  /** Starts a task, lets its agent answer, and receives the result. */
  async run(prompt: string, more: Arguments<'start'> = {}, answer?: string): Promise<Invocation> {
    const task = await this.start(prompt, more);
    await this.office.agents.turn(prompt).end(answer);
    return this.result(task);
  }

  /** Returns at once, unless `wait_seconds` is given. */
  async wait(params: Arguments<'wait'> = {}, options?: Options): Promise<WaitReply> {
    return (await this.request('wait', { wait_seconds: 0, ...params }, options)).reply;
  }

  /** Returns a task's current state through `wait`, so its result counts as received. */
  async result({ invocation_id }: Task): Promise<Invocation> {
    return (await this.wait({ ids: [invocation_id] })).updates[0]!;
  }

  /** Returns a task's current state, and leaves its result unreceived. */
  async look({ invocation_id }: Task): Promise<Invocation> {
    const shown = await this.request('show', { id: invocation_id });
    return 'invocation' in shown ? shown.invocation : missing(`${invocation_id} is no task.`);
  }

  cancel({ invocation_id }: Task) {
    return this.request('cancel', { id: invocation_id });
  }

  /** Answers the oldest open prompt. */
  async answer(decision: 'allow' | 'deny', more: Arguments<'answer'> = {}) {
    const [prompt = missing('No prompt is open.')] = await this.request('prompts');
    return this.request('answer', { prompt_id: prompt.prompt_id, decision, ...more });
  }

  private async send(method: Request, params: object, options: Options): Promise<unknown> {
    const { acknowledge = true, signal = new AbortController().signal } = options;
    const notify = async (name: string, params: unknown) => void this.notifications.push({ name, params });
    const call = { caller: this.caller, signal, notify };
    const daemon = await this.office.listening();
    const result = await daemon.serve(method, params, call);
    const { delivery } = (result ?? {}) as { delivery?: string };
    if (delivery && acknowledge) await daemon.serve('acknowledge', { delivery, received: !signal.aborted }, call);
    return result;
  }
}

/** The code that a request is refused with, or `accepted`. */
export function refusal(request: Promise<unknown>): Promise<string> {
  return request.then(
    () => 'accepted',
    (error) => error.code ?? Promise.reject(error),
  );
}
