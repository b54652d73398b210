import { randomUUID } from 'node:crypto';
import type { CliModel, Image, Pipes, SeatEvent, SeatRequest, SlashCommand, TurnEnd } from '../../provider.ts';
import { Channel } from '../channel.ts';
import { blockCodeOf, failure } from '../failure.ts';
import { guardsOff, isGuardHook } from '../guard-hooks.ts';
import { refusedCommand, sentAsText } from '../slash-command.ts';
import { WireThread } from '../wire-thread.ts';
import { Approvals, hooksBefore } from './approvals.ts';
import { treatmentOf } from './commands.ts';
import { ContextGauge } from './context-gauge.ts';
import { Control } from './control.ts';
import { messageSchema } from './messages.ts';
import type { ControlRequest, ControlResponse, Message, Result, Retry, SystemMessage } from './messages.ts';
import { modelsIn } from './models.ts';
import { causeOf, lastingBlock } from './retries.ts';
import { CostMeter, Spending } from './spending.ts';
import { TaskList } from './task-list.ts';
import { errorText, Turn } from './turn.ts';
import { isNews, wakeRefusal, Wakes } from './wakes.ts';

/** Claude Code's stream-json. The first brief opens the thread, and need not wait for the handshake. */
export class StreamJsonThread extends WireThread<Turn> {
  private readonly channel: Channel;
  private readonly control: Control;
  private readonly approvals: Approvals;
  private readonly meter: CostMeter;
  private readonly gauge: ContextGauge;
  private readonly taskList = new TaskList();
  private readonly wakes = new Wakes();
  private readonly handshake: Promise<ControlResponse>;
  private isCheckingBlock = false;
  private sessionId?: string;
  private isIdle = false;
  /** Older releases report neither their state nor when they start on a brief. */
  private announcesState = false;
  private announcesBriefs = false;

  constructor(
    pipes: Pipes,
    private readonly request: SeatRequest,
    emit: (event: SeatEvent) => void,
    /** The tools that need an approval, named as in permission rules. */
    private readonly askedTools: string[],
  ) {
    super(emit);
    this.channel = new Channel(pipes, {
      message: (raw) => {
        const message = messageSchema.safeParse(raw).data;
        if (message) this.hear(message);
        return 'session_id' in raw || message?.type === 'control_response';
      },
      broken: (outcome) => this.turns.fail(outcome),
    });
    this.control = new Control(this.channel);
    this.meter = new CostMeter(this.control, (request.resume ?? request.forkOf) !== undefined);
    this.gauge = new ContextGauge(this.control, (event) => this.startedTurn && emit(event));
    this.approvals = new Approvals(this.control, this.turns, request);
    this.handshake = this.initialize();
  }

  send(brief?: string, command?: SlashCommand, images?: Image[]): void {
    const turn = new Turn(this.emit, new Spending(this.meter, this.emit), this.taskList);
    if (!this.turns.begin(turn)) return;
    if (brief === undefined) return void this.handshake.then(() => this.turns.finish({ status: 'succeeded' }));
    if (command) void this.sendCommand(turn, brief, command);
    else this.sendBrief(turn, brief, images);
    if (this.request.access === 'read') void this.warnOfGuards();
  }

  steer(message: string): void {
    const turn = this.turns.current;
    // Without lifecycle events, seatmux could not tell when Claude Code has handled the message.
    if (!turn || !turn.isSent || turn.interruption || !this.announcesBriefs) return;
    turn.waitingSteer = randomUUID();
    // Claude Code would run a message that begins with a slash, even `/clear`.
    const isMisread = message.trimStart().startsWith('/') || isNews(message);
    this.writeMessage(turn.waitingSteer, isMisread ? `Also: ${message}` : message);
  }

  interrupt(): void {
    const turn = this.turns.current;
    if (turn?.isSent) this.stop(turn, { status: 'cancelled' });
    else this.turns.finish({ status: 'cancelled' });
  }

  async models(): Promise<CliModel[]> {
    return modelsIn((await this.handshake).response);
  }

  /** Registers seatmux's hooks. The reply lists the slash commands. */
  private async initialize(): Promise<ControlResponse> {
    const hooks = { PreToolUse: hooksBefore(this.askedTools), UserPromptSubmit: [{ hookCallbackIds: ['wake'] }] };
    const reply = await this.control.request('initialize', { hooks, jsonSchema: this.request.outputSchema });
    this.channel.opened();
    if (reply.error) this.failLaunch(reply.error);
    return reply;
  }

  private async warnOfGuards(): Promise<void> {
    if ((await this.approvals.hookEvents())?.some(isGuardHook)) this.emit(guardsOff);
  }

  private async sendCommand(turn: Turn, brief: string, command: SlashCommand): Promise<void> {
    const { response } = await this.handshake;
    if (this.turns.current !== turn) return;
    switch (treatmentOf(command.name, response)) {
      case 'run':
        if (this.mayAttachHidden(command.line))
          return this.turns.finish(refusedCommand(command, 'an @ in it could attach a file that the sandbox hides'));
        turn.command = command;
        return this.sendBrief(turn, command.line);
      case 'refuse':
        return this.turns.finish(
          refusedCommand(
            command,
            "it needs Claude Code's screen, changes its settings or its thread, or keeps running after the task ends",
          ),
        );
      case 'text':
        this.emit(sentAsText(command));
        return this.sendBrief(turn, brief);
    }
  }

  private sendBrief(turn: Turn, text: string, images?: Image[]): void {
    turn.isSent = true;
    this.writeMessage(turn.uuid, text, images);
  }

  private writeMessage(uuid: string, text: string, images: Image[] = []): void {
    // Claude Code passes a message with this mark to the model unchanged, and attaches no `@path` files.
    const mark = this.mayAttachHidden(text) && { client_composed: true };
    const blocks = images.map(({ mimeType, data }) => ({
      type: 'image',
      source: { type: 'base64', media_type: mimeType, data },
    }));
    const content = blocks.length > 0 ? [...blocks, { type: 'text', text }] : text;
    this.channel.write({ type: 'user', uuid, message: { role: 'user', content }, ...mark });
  }

  /** Claude Code attaches the file that `@path` names, wherever it is, and never asks. */
  private mayAttachHidden(text: string): boolean {
    return this.request.sandbox !== undefined && /\B@/.test(text);
  }

  private stop(turn: Turn, outcome: TurnEnd): void {
    turn.interruption = outcome;
    this.stopWork();
  }

  /** Stops background subagents too, and leaves background commands running. */
  private stopWork(): void {
    void this.control.request('interrupt', { cancel_queued: true });
  }

  private get startedTurn(): Turn | undefined {
    return this.turns.current?.started ? this.turns.current : undefined;
  }

  private hear(message: Message): void {
    switch (message.type) {
      case 'command_lifecycle':
        return this.onLifecycle(message.command_uuid, message.state);
      case 'system':
        return this.onSystem(message);
      case 'result':
        return this.onResult(message);
      case 'control_request':
        return this.onRequest(message);
      case 'control_response':
        return this.control.hear(message.response);
      case 'control_cancel_request':
        return this.approvals.withdraw(message.request_id);
      default:
        this.gauge.hear(message);
        return this.startedTurn?.show(message);
    }
  }

  private onLifecycle(uuid: string, state: string): void {
    this.announcesBriefs = true;
    const turn = this.turns.current;
    if (turn?.waitingSteer === uuid && state !== 'queued') {
      turn.waitingSteer = undefined;
      if (state === 'started') this.emit({ type: 'steered' });
      else if (this.isIdle) this.finish(turn);
    }
    if (turn?.uuid !== uuid) return;
    if (state === 'started') turn.start();
    // A brief that is interrupted while it waits gets no result.
    if (state === 'cancelled' && !turn.started) this.turns.finish({ status: 'cancelled' });
  }

  private onSystem(message: SystemMessage): void {
    switch (message.subtype) {
      case 'init':
        this.meter.hearInit(message.capabilities);
        this.gauge.mayAskSize = this.meter.isReadable;
        return this.onInit(message.session_id, message.model);
      case 'session_state_changed': {
        this.announcesState = true;
        // `idle` comes only after background subagents and the replies to them,
        // but does not wait for background commands.
        const turn = this.startedTurn;
        this.isIdle = message.state === 'idle';
        // A steer that was in flight when `idle` came is about to start, so the turn must stay open.
        if (this.isIdle && (turn?.result || turn?.interruption) && !turn.waitingSteer) this.finish(turn);
        return;
      }
      case 'informational':
        if (!message.content.includes(wakeRefusal)) this.startedTurn?.noteHook(message.content);
        return;
      case 'task_started':
        return void this.startedTurn?.jobs.add(message.task_id);
      case 'api_retry':
        return void this.onRetry(message);
    }
  }

  private async onRetry(retry: Retry): Promise<void> {
    const turn = this.startedTurn;
    if (!turn) return;
    const code = blockCodeOf(retry.error, retry.error_status) ?? 'provider_error';
    this.emit({ type: 'blocked', code, message: `${causeOf(retry)}: retry ${retry.attempt} of ${retry.max_retries}.` });
    if (this.isCheckingBlock) return;
    this.isCheckingBlock = true;
    const outcome = await lastingBlock(retry, this.control);
    this.isCheckingBlock = false;
    if (outcome && this.turns.current === turn && !turn.interruption) this.stop(turn, outcome);
  }

  private onInit(sessionId: string, model: string | undefined): void {
    this.channel.opened();
    const { resume } = this.request;
    if (this.sessionId === undefined && resume !== undefined && resume.toLowerCase() !== sessionId) {
      this.turns.fail(failure(`Claude Code opened another thread instead of ${resume}.`, undefined, 'launch_error'));
    }
    const turn = this.turns.current;
    // Something has woken the model between tasks, and seatmux's hook may be turned off.
    if (!turn) return this.stopWork();
    if (!this.announcesBriefs) turn.start();
    if (sessionId === this.sessionId) return;
    this.sessionId = sessionId;
    this.emit({ type: 'session', sessionId, model });
  }

  private onResult(result: Result): void {
    if (this.sessionId === undefined && result.is_error) return this.failLaunch(errorText(result));
    const turn = this.startedTurn;
    turn?.record(result);
    this.meter.settled = result.total_cost_usd;
    if (turn && !this.announcesState && !turn.waitingSteer) this.finish(turn);
  }

  private finish(turn: Turn): void {
    this.approvals.forget();
    turn.spending.close();
    this.turns.finish(turn.outcome(), turn.deniedTools);
  }

  private onRequest({ request_id, request }: ControlRequest): void {
    if (!request) return this.control.refuse(request_id, 'seatmux does not know this request.');
    if (request.subtype === 'can_use_tool') return this.approvals.onPermissionRequest(request_id, request);
    const { input } = request;
    if (input.hook_event_name === 'UserPromptSubmit') {
      const isAdmitted = this.wakes.admits(input.prompt, input.prompt_id, this.turns.current);
      return this.control.respond(request_id, isAdmitted ? {} : { continue: false, stopReason: wakeRefusal });
    }
    const call = { ...input, input: input.tool_input };
    void this.approvals.beforeTool(request_id, call, input.cwd, input.agent_type !== undefined);
  }
}
