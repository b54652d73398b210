// A rule of the person's Claude Code or Codex, in terms that both share with seatmux's own rules.
import type { Pattern } from '../../settings/rule-pattern.ts';

/** A rule that no pattern expresses, with what is certain of the commands that it matches. */
export interface Inexpressible {
  reason: string;
  /** Each of them begins with this text. */
  start: string;
  /** Each of them holds all of these texts. */
  pieces?: string[];
}

export interface OwnRule {
  /** As its file has it. */
  text: string;
  /** `ask` stands for Codex's `prompt` too, and `deny` for its `forbidden`. */
  decision: 'allow' | 'ask' | 'deny';
  /** Undefined for a rule about files, which the CLI also applies to some commands. */
  commands?: Pattern | Inexpressible;
}

export interface FoundRule extends OwnRule {
  file: string;
  /** The folder that it holds for. Undefined for one of the user's own, which holds everywhere. */
  project?: string;
}

/** Whether some command could match both. In doubt, one could. */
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
