import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { FakeChild } from './child.ts';

type Settle = () => Promise<void>;

/** A permission request that an agent sent. `answer` is undefined until the agent receives a reply. */
export interface Permission {
  answer?: 'allow' | 'deny' | 'cancelled';
  reason?: string;
}

/** All the fake ACP agents of one office. Their threads survive the end of their processes and of the supervisor. */
export class Agents {
  readonly processes: Agent[] = [];
  /** Every brief that was sent, oldest first. */
  readonly turns: Turn[] = [];
  readonly threads = new Set<string>();

  constructor(readonly settle: Settle) {}

  get working(): Turn[] {
    return this.turns.filter((turn) => turn.isOpen);
  }

  get alive(): Agent[] {
    return this.processes.filter(({ child }) => child.isAlive());
  }

  /** The turns whose brief contains this text. */
  sent(text: string): Turn[] {
    return this.turns.filter(({ brief }) => brief.includes(text));
  }

  /** The latest turn whose brief contains this text. */
  turn(text: string): Turn {
    return this.sent(text).at(-1) ?? missing(`No agent was sent ${JSON.stringify(text)}.`);
  }

  /** The latest turn of a provider. */
  of(provider: string): Turn {
    return this.turns.findLast(({ agent }) => agent.provider === provider) ?? missing(`${provider} was sent nothing.`);
  }
}

/** One process of a fake agent. When it gets a brief, it does nothing until the test drives the `Turn`. */
export class Agent {
  thread = '';
  model = 'small';
  /** If true, the agent ignores `session/cancel`. */
  isDeaf = false;
  cost = 0;
  private turn?: Turn;
  private readonly asked = new Map<string, Permission>();

  constructor(
    readonly provider: string,
    readonly child: FakeChild,
    private readonly all: Agents,
  ) {
    all.processes.push(this);
    createInterface(child.input).on('line', (line) => child.isAlive() && this.hear(JSON.parse(line)));
  }

  send(message: object): void {
    this.child.print(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  update(update: object): void {
    this.send({ method: 'session/update', params: { sessionId: this.thread, update } });
  }

  ask(call: object): Permission {
    const [id, permission] = [randomUUID(), {}];
    const options = ['allow_once', 'reject_once'].map((kind) => ({ kind, name: kind, optionId: kind }));
    const params = { sessionId: this.thread, toolCall: { toolCallId: id, ...call }, options };
    this.asked.set(id, permission);
    this.send({ id, method: 'session/request_permission', params });
    return permission;
  }

  private hear({ id, method, params, result }): void {
    const reply = (result: object) => this.send({ id, result });
    switch (method) {
      case 'initialize':
        return reply({
          protocolVersion: 1,
          agentCapabilities: { sessionCapabilities: { resume: {} }, _meta: { 'seatmux/reason': true } },
        });
      case 'session/new':
        this.all.threads.add((this.thread = randomUUID()));
        return reply({ sessionId: this.thread, ...this.choices() });
      case 'session/resume':
        if (!this.all.threads.has(params.sessionId))
          return this.send({ id, error: { code: -32002, message: 'No such thread.' } });
        this.thread = params.sessionId;
        return reply(this.choices());
      case 'session/set_config_option':
        this.model = params.value;
        return reply(this.choices());
      case 'session/prompt':
        this.turn = new Turn(this, id, params.prompt[0].text, this.all.settle);
        return void this.all.turns.push(this.turn);
      case 'session/cancel':
        return this.isDeaf ? undefined : this.turn?.reply({ result: { stopReason: 'cancelled' } });
      case undefined: {
        const answer = { allow_once: 'allow', reject_once: 'deny' }[result.outcome.optionId as string] ?? 'cancelled';
        return void Object.assign(this.asked.get(id)!, { answer, reason: result._meta?.['seatmux/reason'] });
      }
      default:
        return this.send({ id, error: { code: -32601, message: `${method} is not faked.` } });
    }
  }

  private choices(): object {
    const options = ['small', 'large'].map((value) => ({ value, name: value }));
    return { configOptions: [{ id: 'model', category: 'model', currentValue: this.model, options }] };
  }
}

/** One brief that an agent has received. Each action resolves once the supervisor has finished reacting to it. */
export class Turn {
  private hasReplied = false;
  private usage?: object;

  constructor(
    readonly agent: Agent,
    private readonly id: unknown,
    readonly brief: string,
    private readonly settle: Settle,
  ) {}

  get isOpen(): boolean {
    return !this.hasReplied && this.agent.child.isAlive();
  }

  get cwd(): string {
    return this.agent.child.command.cwd;
  }

  say(text: string): Promise<void> {
    this.agent.update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
    return this.settle();
  }

  askToRun(command: string): Promise<Permission> {
    return this.ask({ kind: 'execute', rawInput: { command } });
  }

  askToEdit(path: string): Promise<Permission> {
    return this.ask({ kind: 'edit', locations: [{ path }] });
  }

  /** Writes a real file, without asking for permission. */
  write(name: string, text = 'text\n'): void {
    const path = resolve(this.cwd, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  /** ACP reports the cost immediately, and the tokens at the end of the turn. */
  spend(inputTokens: number, outputTokens: number, dollars = 0): Promise<void> {
    this.usage = { inputTokens, outputTokens };
    const cost = { amount: (this.agent.cost += dollars), currency: 'USD' };
    this.agent.update({ sessionUpdate: 'usage_update', cost });
    return this.settle();
  }

  end(answer = 'Done.'): Promise<void> {
    void this.say(answer);
    this.reply({ result: { stopReason: 'end_turn' } });
    return this.settle();
  }

  /**
   * Fails the turn. seatmux classifies the failure by its message: for example, "Usage limit reached. Try again in 10
   * minutes" is a quota error.
   */
  fail(message = 'The model broke.'): Promise<void> {
    this.reply({ error: { code: -32603, message } });
    return this.settle();
  }

  /** The process exits in the middle of the turn. */
  die(code = 1): Promise<void> {
    this.agent.child.exit({ code });
    return this.settle();
  }

  reply({ result, error }: { result?: object; error?: object }): void {
    if (this.hasReplied) return;
    this.hasReplied = true;
    this.agent.send({ id: this.id, error, result: result && { ...result, usage: this.usage } });
  }

  private async ask(call: object): Promise<Permission> {
    const permission = this.agent.ask(call);
    await this.settle();
    return permission;
  }
}

export function missing(message: string): never {
  throw new Error(message);
}
