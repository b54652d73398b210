// Hooks in Claude Code's format, which Grok and CodeBuddy read too. A `PreToolUse` hook's decision overrides the
// person's allow rules and modes, so seatmux uses one to enforce a tier. The hooks use awk, because a seat's machine
// may not have Node.
import { shellWord } from '../../../text/shell-word.ts';
import type { TurnEnd } from '../../provider.ts';
import { failure } from '../failure.ts';

/** A hook that times out lets the call through, so it gets far longer than it needs. */
const timeout = 600;

export function hook(command: string): object {
  return { hooks: [{ type: 'command', command, timeout }] };
}

/**
 * A hook command that makes the CLI ask about every tool except `unaskedTools`, including tools that a later release
 * adds. `ownRules` are awk rules that run before the final `ask`.
 */
export function askingCommand(unaskedTools: string[], ownRules: string[] = []): string {
  const rules = [`${isTool(unaskedTools)} { exit }`, ...ownRules, `{ ${decide('ask')} }`];
  return `awk ${shellWord(rules.join(' '))}`;
}

/**
 * An awk condition. It tests only the first tool-name field, because the model could put another in the tool's input.
 */
export function isTool(names: string[]): string {
  const field = 'toolName|tool_name';
  return `match($0, ${has(field, ['[^"]*'])}) && substr($0, RSTART, RLENGTH) ~ ${has(field, names)}`;
}

/** An awk pattern for a field of the hook's input, which is one line of JSON. */
export function has(field: string, values: string[]): string {
  return `/"(${field})": ?"(${values.join('|')})"/`;
}

/** The awk statements that print a decision and exit. */
export function decide(permissionDecision: 'ask' | 'deny', permissionDecisionReason?: string): string {
  const hookSpecificOutput = { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason };
  return `print ${JSON.stringify(JSON.stringify({ hookSpecificOutput }))}; exit`;
}

export function blockedByHook(reason: string | undefined): TurnEnd {
  return failure(`A hook in the CLI's settings blocked the brief${reason ? `: ${reason}` : '.'}`, 'permission_denied');
}
