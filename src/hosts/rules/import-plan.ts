// Decides which of the person's own rules go into seatmux's settings.
import { parsePattern, patternText, type Pattern } from '../../settings/rule-pattern.ts';
import { abridged } from '../../text/bytes.ts';
import { isWithin } from '../../text/paths.ts';
import { overlaps, type FoundRule } from './own-rule.ts';
import { whyTooWide } from './runs-anything.ts';

export type List = 'allow' | 'deny';

export interface PlannedRule {
  file: string;
  /** The rule as written in that file. */
  rule: string;
  project?: string;
  status: 'new' | 'present' | 'not_taken';
  list?: List;
  pattern?: string;
  /** Why the rule is not imported. */
  reason?: string;
}

/** The patterns already in a list of seatmux's settings, for one project or (with no `project`) for all. */
type Held = (list: List, project: string | undefined) => string[];

/**
 * An allow rule is imported together with the deny rules that narrow it, or not at all. seatmux's rules apply to every
 * provider, so one CLI's rule narrows the other CLI's rules too. Deny rules that narrow nothing are left out.
 */
export function planImport(found: FoundRule[], held: Held): PlannedRule[] {
  const narrowing = found.filter(({ decision }) => decision !== 'allow');
  const needed = new Set<FoundRule>();
  const planned = new Set<string>();

  const notTaken = ({ file, text, project }: FoundRule, reason: string, pattern?: Pattern): PlannedRule => ({
    file,
    rule: text,
    project,
    status: 'not_taken',
    pattern: pattern && patternText(pattern),
    reason,
  });
  const taken = ({ file, text, project }: FoundRule, list: List, words: Pattern): PlannedRule[] => {
    const pattern = patternText(words);
    const places = [undefined, project];
    const keyOf = (place: string | undefined): string => JSON.stringify([list, place, pattern]);
    if (places.some((place) => planned.has(keyOf(place)))) return [];
    planned.add(keyOf(project));
    const isHeld = places.some((place) => held(list, place).map(respelt).includes(pattern));
    return [{ file, rule: text, project, status: isHeld ? 'present' : 'new', list, pattern }];
  };

  const allows = found.flatMap((rule): PlannedRule[] => {
    const { decision, commands } = rule;
    if (decision !== 'allow' || !commands) return [];
    if ('reason' in commands) return [notTaken(rule, commands.reason)];
    const limits = narrowing.filter(
      (other) => other.commands && sharePlace(rule, other) && overlaps(commands, other.commands),
    );
    const reason = whyTooWide(commands) ?? limits.map(whyLeftBehind).find(Boolean);
    if (reason) return [notTaken(rule, reason, commands)];
    for (const limit of limits) needed.add(limit);
    return taken(rule, 'allow', commands);
  });
  const others = narrowing.flatMap((rule): PlannedRule[] => {
    const { commands } = rule;
    if (commands) return needed.has(rule) && 'words' in commands ? taken(rule, 'deny', commands) : [];
    const reason =
      'seatmux has no rules about files, so a command that it allows can still reach the files in this rule';
    return allows.some(({ status }) => status === 'new') ? [notTaken(rule, reason)] : [];
  });
  return [...allows, ...others];
}

/** Normalises a pattern, because the person may have quoted the same words differently. */
function respelt(text: string): string {
  const pattern = parsePattern(text);
  return typeof pattern === 'string' ? text : patternText(pattern);
}

function sharePlace({ project: one }: FoundRule, { project: other }: FoundRule): boolean {
  return one === undefined || other === undefined || isWithin(one, other) || isWithin(other, one);
}

/** Why this narrowing rule cannot be imported along with its allow rule. Undefined if it can. */
function whyLeftBehind({ text, decision, commands }: FoundRule): string | undefined {
  const name = abridged(text, 200);
  if (commands && 'reason' in commands) return `${name} may narrow it, and no pattern expresses that`;
  return decision === 'ask' ? `${name} narrows it, and seatmux has no rules that ask` : undefined;
}
