// A rule from the person's Claude Code or Codex settings, in a form that can be compared with seatmux's own rules.
import type { Pattern } from '../../settings/rule-pattern.ts';

/** A rule that no seatmux pattern can express, with what is known about the commands that it matches. */
export interface Inexpressible {
  reason: string;
  /** Every matching command starts with this text. */
  start: string;
  /** Every matching command contains all of these strings. */
  pieces?: string[];
}

export interface OwnRule {
  /** The rule as written in its file. */
  text: string;
  /** Codex's `prompt` maps to `ask`, and its `forbidden` to `deny`. */
  decision: 'allow' | 'ask' | 'deny';
  /** Undefined for a rule about files, which the CLI also applies to some commands. */
  commands?: Pattern | Inexpressible;
}

export interface FoundRule extends OwnRule {
  file: string;
  /** The folder that the rule applies to. Undefined for a user-level rule, which applies everywhere. */
  project?: string;
}

/** Whether some command could match both. Returns true when in doubt. */
export function overlaps(pattern: Pattern, other: Pattern | Inexpressible): boolean {
  if ('words' in other) return covers(pattern, other) || covers(other, pattern);
  const text = `${pattern.words.join(' ')} `;
  if (pattern.isOpen) return text.startsWith(other.start) || other.start.startsWith(text);
  return text.startsWith(other.start) && (other.pieces ?? []).every((piece) => text.includes(piece));
}

function covers(wide: Pattern, narrow: Pattern): boolean {
  const fits = wide.isOpen || (!narrow.isOpen && wide.words.length === narrow.words.length);
  return fits && wide.words.every((word, index) => word === narrow.words[index]);
}
