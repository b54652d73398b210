import * as z from 'zod';
import { shellWord } from '../../../text/shell-word.ts';
import type { Action, Ask } from '../../../protocol/prompt.ts';
import type { ToolKind } from '../../../protocol/transcript.ts';
import type { SeatEvent } from '../../provider.ts';
import { lenient, optionalText } from '../parsing.ts';
import { fileDiff, hunksOf, oneLine } from '../tool-text.ts';
import type { CallUpdate } from './messages.ts';
import { spellingsOf } from './spellings.ts';

const number = lenient(z.number());

// ACP leaves raw input and output to each agent. These are the fields that most agree on.
const inputSchema = z
  .object({
    command: lenient(z.union([z.string(), z.array(z.string()).transform(shellJoin)])),
    args: z.unknown().optional(),
    env: z.unknown().optional(),
    cwd: optionalText,
    workdir: optionalText,
    diff: optionalText,
    content: optionalText,
    oldString: optionalText,
    newString: optionalText,
    old_string: optionalText,
    new_string: optionalText,
  })
  .catch({});
const outputSchema = z
  .object({
    output: optionalText,
    text: optionalText,
    exit_code: number,
    exitCode: number,
    metadata: lenient(z.object({ exit: number })),
  })
  .catch({});
const recordSchema = z.record(z.string(), z.unknown());

const kinds = new Map<string | undefined, ToolKind>([
  ['read', 'read'],
  ['search', 'search'],
  ['edit', 'edit'],
  ['delete', 'edit'],
  ['move', 'edit'],
  ['execute', 'command'],
]);

const pathKey = /paths?$|^(files?|filename|source|src|from|to|dest|destination|target)$|_file$/i;
const pathInPatch = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.+)$/gm;

/** A call that is being asked about. `action` is what ACP's own fields say of it. */
export interface AskedCall {
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** Every path that the call names. */
  paths: string[];
  action: Action;
}

interface Reading {
  call?(update: CallUpdate): CallUpdate;
  action?(call: AskedCall): Action;
}

/** One tool call. Any message about it may carry only what has changed, so they are merged. */
export class ToolCall {
  wasDenied = false;
  /** The call was allowed through `permit`, before the agent itself asked. */
  wasPermitted = false;
  /** The action of the call's last request, if that request was allowed. */
  allowed?: Action;
  private wasAsked = false;
  private call: Omit<CallUpdate, 'toolCallId'> = {};
  /** Every path that the call has ever named. An extra path is safe: at worst it causes a prompt. */
  private readonly paths = new Set<string>();
  private stage: 'unseen' | 'started' | 'finished' = 'unseen';

  constructor(
    private readonly id: string,
    private readonly emit: (event: SeatEvent) => void,
    private readonly dialect: Reading,
  ) {}

  update(update: CallUpdate): void {
    this.merge(this.dialect.call?.(update) ?? update);
    const { status, rawInput } = this.call;
    // Some agents announce a call before the model has written its input.
    if (status !== 'pending' || inputSchema.parse(rawInput).command) this.start();
    if (status === 'completed' || status === 'failed') this.finish();
  }

  ask(update: CallUpdate): Extract<Ask, { kind: 'permission' }> {
    this.wasAsked = true;
    this.merge(this.dialect.call?.(update) ?? update);
    this.start();
    const { rawInput, title, locations } = this.call;
    const call = { id: this.id, name: this.name, paths: [...this.paths], action: this.action() };
    const action =
      this.dialect.action?.({ ...call, input: recordSchema.safeParse(rawInput).data ?? {} }) ?? call.action;
    const input = action.type === 'other' || !rawInput ? { title, input: rawInput, locations } : rawInput;
    return { kind: 'permission', tool_name: this.name, input, action };
  }

  /** Some agents send no further update for a call once it is denied. */
  closeIfDenied(): void {
    if (this.wasDenied) this.update({ toolCallId: this.id, status: 'failed' });
  }

  isRunning(toolName: string): boolean {
    return this.stage === 'started' && this.name === toolName;
  }

  get wroteUnasked(): boolean {
    return this.call.status === 'completed' && !this.wasAsked && ['command', 'edit'].includes(this.action().type);
  }

  get summary(): string {
    const { rawInput, kind, locations, title } = this.call;
    const paths = locations?.length ? locations.map(({ path }) => path) : [...this.paths];
    const files = kind === 'edit' || kind === 'read' ? paths.join(', ') : undefined;
    return oneLine(inputSchema.parse(rawInput).command || files || title || '');
  }

  private get name(): string {
    return this.call.name ?? this.call.kind ?? 'tool';
  }

  private merge(update: CallUpdate): void {
    const [before, after] = [this.call.rawInput, update.rawInput].map((input) => recordSchema.safeParse(input).data);
    const changes = Object.fromEntries(
      Object.entries(update).filter(([, value]) => value !== undefined && value !== null),
    );
    this.call = { ...this.call, ...changes, ...(before && after && { rawInput: { ...before, ...after } }) };
    const named = [...(update.locations ?? []), ...(update.content ?? []).filter((part) => part.type === 'diff')];
    const paths = [...named.map(({ path }) => path), ...pathsIn(update.rawInput)];
    for (const path of paths.flatMap(spellingsOf)) this.paths.add(path);
  }

  private action(): Action {
    const { kind, rawInput } = this.call;
    const { command, args, env, cwd, workdir } = inputSchema.parse(rawInput);
    const paths = [...this.paths];
    if (command !== undefined) {
      const isWhole = kind === 'execute' && args === undefined && Object.keys(env ?? {}).length === 0;
      return isWhole ? { type: 'command', command, cwd: workdir ?? cwd } : { type: 'other' };
    }
    if (paths.length < (kind === 'move' ? 2 : 1)) return { type: 'other' };
    if (kind === 'edit' || kind === 'delete' || kind === 'move') return { type: 'edit', paths, diff: this.diff() };
    return kind === 'read' ? { type: 'read', paths } : { type: 'other' };
  }

  private diff(): string | undefined {
    const parts = this.call.content?.filter((part) => part.type === 'diff') ?? [];
    if (parts.length > 0) {
      return parts
        .map(({ path, oldText, newText }) => fileDiff(path, path, hunksOf(oldText ?? '', newText)))
        .join('\n');
    }
    if (this.call.kind !== 'edit') return undefined;
    const input = inputSchema.parse(this.call.rawInput);
    const { diff, oldString = input.old_string ?? '', newString = input.new_string ?? input.content } = input;
    const [path] = this.paths;
    return (
      diff ??
      (path === undefined || newString === undefined ? undefined : fileDiff(path, path, hunksOf(oldString, newString)))
    );
  }

  private start(): void {
    if (this.stage !== 'unseen') return;
    this.stage = 'started';
    const { id, name, summary } = this;
    this.emit({ type: 'tool_started', id, name, kind: kinds.get(this.call.kind), summary, diff: this.diff() });
  }

  private finish(): void {
    if (this.stage === 'finished') return;
    this.stage = 'finished';
    const { status, content, rawOutput } = this.call;
    const raw = outputSchema.parse(typeof rawOutput === 'string' ? { text: rawOutput } : rawOutput);
    const texts = content?.flatMap((part) => (part.type === 'content' ? part.content.text : []));
    const output = texts?.join('\n') || (raw.output ?? raw.text ?? '');
    const exit_code = raw.exit_code ?? raw.exitCode ?? raw.metadata?.exit;
    this.emit({ type: 'tool_finished', id: this.id, ok: status === 'completed' && !exit_code, output, exit_code });
  }
}

/** An agent's `locations` may leave out where a file is moved to. */
function pathsIn(value: unknown, key = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, key));
  if (typeof value === 'object') return Object.entries(value ?? {}).flatMap(([key, item]) => pathsIn(item, key));
  if (typeof value !== 'string' || value === '') return [];
  return pathKey.test(key) ? [value] : [...value.matchAll(pathInPatch)].flatMap((match) => match[1]?.trim() ?? []);
}

function shellJoin(words: string[]): string {
  return words.map(shellWord).join(' ');
}
