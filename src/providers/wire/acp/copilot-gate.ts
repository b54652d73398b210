// The hook that enforces a tier on Copilot CLI. Copilot CLI asks about every command and edit, unless one of the
// person's hooks approves it. Another hook can overrule that only by denying, because over ACP a hook's `ask` is a
// denial too.
// So this hook blocks each call until seatmux has decided. The hook and seatmux communicate through numbered files,
// because the output of a subagent's hook never reaches the client.
import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { shellWord } from '../../../text/shell-word.ts';
import type { SeatFiles } from '../../provider.ts';
import { refusalOf, type AskingLink } from './dialect.ts';
import { isTool } from './hooks.ts';
import type { CallUpdate } from './messages.ts';
import { patchCall } from './patches.ts';

export const pluginFolder = 'plugin';
const callsFolder = 'calls';
/** A hook that times out lets the call through, so seatmux gives up a day sooner. */
const [answerDays, hookDays] = [6, 7];
const daySeconds = 86_400;

/** Tools that change nothing. Copilot CLI itself asks about a read outside its folder. */
const harmlessTools = `view grep rg glob read_bash list_bash stop_bash read_agent list_agents sql skill report_intent
  update_todo task_complete fetch_copilot_cli_documentation`.split(/\s+/);
const kinds: Partial<Record<string, string>> = { bash: 'execute', create: 'edit', edit: 'edit', apply_patch: 'edit' };

const heldSchema = z.object({ toolName: z.string(), toolArgs: z.unknown() });
const argumentsSchema = z.record(z.string(), z.unknown());

/**
 * Exit code 2 denies the call. seatmux creates an empty `N.answer` as soon as it has read `N.call`.
 * The answer is complete once it ends with a newline.
 */
const script = String.raw`mkdir -p "$1" && cd "$1" && cat >$$ || exit 2
awk ${shellWord(`${isTool(harmlessTools)} { found = 1 } END { exit !found }`)} $$ && exec rm $$
number=1
until [ ! -e $number.call ] && ln $$ $number.call 2>/dev/null; do
  [ -e $number.call ] || exit 2
  number=$((number + 1))
done
rm $$
polls=0
until read -r answer 2>/dev/null <$number.answer; do
  [ -e $number.answer ] || [ $polls -lt 300 ] || exit 2
  polls=$((polls + 1))
  if [ $polls -lt 20 ]; then sleep 0.02; else sleep 0.2; fi
done
: >$number.call
printf '%s\n' "$answer"
`;

/** Among `permissionRequest` hooks, the last one decides. */
const permissionRequest = [hook(`cat >/dev/null; echo '{"behavior":"ask"}'`)];

/** In the tier `full`, the hook intercepts only the call that starts a subagent. */
export function gateFiles(filesFolder: string, isFull: boolean): Record<string, string> {
  const paths = [`${pluginFolder}/gate.sh`, callsFolder].map((name) => shellWord(posix.join(filesFolder, name)));
  const gate = hook(`sh ${paths.join(' ')}`);
  const hooks = isFull ? { preToolUse: [{ ...gate, matcher: 'task' }] } : { preToolUse: [gate], permissionRequest };
  return { ...pluginFiles(hooks), [`${pluginFolder}/gate.sh`]: script };
}

/** In Copilot CLI's own screen, a hook's `ask` does reach the person. */
export function screenFiles(isReader: boolean): Record<string, string> {
  const asking = { permissionDecision: 'ask', permissionDecisionReason: "This seat's tier asks first." };
  const decision = JSON.stringify(isReader ? denial('This seat is read-only.') : asking);
  const program = `${isTool([...harmlessTools, 'task', 'ask_user'])} { exit } { print ${JSON.stringify(decision)}; exit }`;
  return pluginFiles({ preToolUse: [hook(`awk ${shellWord(program)}`)] });
}

function hook(bash: string): object {
  return { type: 'command', bash, timeoutSec: hookDays * daySeconds };
}

function pluginFiles(hooks: object): Record<string, string> {
  return {
    [`${pluginFolder}/plugin.json`]: JSON.stringify({ name: 'seatmux-seat', hooks: 'hooks.json' }),
    [`${pluginFolder}/hooks.json`]: JSON.stringify({ version: 1, hooks }),
  };
}

/** seatmux's side of the hook. */
export class Gate {
  /** The unfinished calls that have not yet reached the hook, by id. The hook's input has no call id. */
  private readonly coming = new Map<string, Pick<CallUpdate, 'kind' | 'rawInput'>>();
  private runningHooks = 0;
  private link?: AskingLink;
  private next = 1;
  private pauseMs = 0;
  private isWatching = false;

  constructor(private readonly files: SeatFiles) {}

  note({ toolCallId, status, kind, rawInput }: CallUpdate): void {
    if (status === 'pending') this.coming.set(toolCallId, { kind, rawInput });
    if (status === 'completed' || status === 'failed') this.coming.delete(toolCallId);
  }

  /** Counts every hook, because the event for a large call does not say which hook has started. */
  hooksStarted(link: AskingLink): void {
    this.runningHooks++;
    this.link = link;
    this.pauseMs = 0;
    // If the files cannot be reached, the hook times out and denies the call.
    if (!this.isWatching) this.watch().catch(() => {});
  }

  hooksEnded(): void {
    this.runningHooks = Math.max(0, this.runningHooks - 1);
  }

  promptEnded(): void {
    this.runningHooks = 0;
    this.link = undefined;
    this.coming.clear();
  }

  private async watch(): Promise<void> {
    this.isWatching = true;
    try {
      // Keep reading up to the last file, so that calls left by a cancelled turn are not asked about in the next turn.
      let call: string | undefined;
      while (this.runningHooks > 0 || call !== undefined) {
        this.pauseMs = Math.min(this.pauseMs + 20, 500);
        await delay(this.pauseMs, undefined, { ref: false });
        call = await this.files.read(`${callsFolder}/${this.next}.call`);
        if (call !== undefined) await this.take(call, `${callsFolder}/${this.next++}.answer`);
      }
    } finally {
      this.isWatching = false;
    }
  }

  private async take(call: string, answerFile: string): Promise<void> {
    await this.files.write(answerFile, '');
    this.pauseMs = 0;
    void this.decide(call)
      .catch(() => denial('seatmux could not read this call.'))
      .then((output) => this.files.write(answerFile, `${JSON.stringify(output)}\n`))
      .then(() => (this.pauseMs = 0))
      .catch(() => {});
  }

  private async decide(text: string): Promise<object> {
    const { toolName: name, toolArgs: args } = heldSchema.parse(JSON.parse(text));
    const call = { toolCallId: this.claim(name, args), ...callOf(name, args) };
    // Force a subagent into the foreground: in the background, its text would be indistinguishable from the answer.
    // The subagent's own calls still pass through the hook.
    if (name === 'task') return { modifiedArgs: { ...argumentsSchema.parse(args), mode: 'sync' } };
    const refusal = refusalOf(await this.link?.permit(call, answerDays * daySeconds * 1000));
    // With no decision, the person's deny rules still apply.
    return refusal ? denial(refusal) : {};
  }

  /**
   * Finds a call's id by its arguments, or else by its kind, because an earlier hook may have changed the arguments.
   */
  private claim(name: string, args: unknown): string {
    const calls = [...this.coming];
    const [id = randomUUID()] =
      calls.find(([, { rawInput }]) => isDeepStrictEqual(rawInput, args)) ??
      calls.find(([, { kind }]) => kind === (kinds[name] ?? 'other')) ??
      [];
    this.coming.delete(id);
    return id;
  }
}

function denial(permissionDecisionReason: string): object {
  return { permissionDecision: 'deny', permissionDecisionReason };
}

function callOf(name: string, args: unknown): Partial<CallUpdate> {
  if (name === 'apply_patch' && typeof args === 'string') return { name, ...patchCall(args) };
  return { name, kind: kinds[name] ?? 'other', rawInput: args };
}
