// Turns write limits in prose, such as "app/ 业务代码, 必要时 docs/decisions/", into globs.
import { wholeProject } from '../departments.ts';
import { checkedGlob, exception, negation, pathsIn } from '../glob-line.ts';
import type { Side } from '../limit-entry.ts';
import type { Globs } from '../role-file.ts';
import { splitBullet } from '../typed-lines.ts';

export interface TurnedLimits {
  globs: Globs;
  /** The clauses that globs cannot fully express. */
  unturned: string[];
  /** The default globs that were used because a permission names no path. */
  assumed: string[];
}

interface Clause {
  side: Side;
  text: string;
  paths: string[];
  /** The clause says more than its paths can express. */
  isPartial: boolean;
}

// Clauses that need no glob: every department may write its own folder and the inboxes, and none may write another's
// role file.
const impliedClause = /^(本部门|自己的|各部门收件箱|(把关)?报告\/|其他部门岗位)/;
const narrowed = /小节|部分|\b(?:section|part)\b/i;

/**
 * `usual` are the role's default globs.
 * If a permission names no path, the defaults are kept, because the department could not work otherwise.
 */
export function turnLimits(prose: Record<Side, string>, usual: Globs): TurnedLimits {
  const clauses = [...clausesOf(prose.may, 'may'), ...clausesOf(prose.mayNot, 'mayNot')];
  const allowing = clauses.filter(({ side }) => side === 'may');
  const named = allowing.flatMap(({ paths }) => paths).map((path) => usual.may.find(isNamed(path)) ?? path);
  const isOpen = prose.may.trim() === '' || allowing.some(({ paths }) => paths.length === 0);
  const assumed = isOpen ? usual.may.filter((glob) => !named.includes(glob)) : [];

  // A ban overrides a permission, so a ban on "the rest of app/" would undo the permission for app/ai/. Drop such bans.
  const undoes = (ban: string): boolean =>
    ban === wholeProject || named.some((path) => path === ban || (ban.endsWith('/') && path.startsWith(ban)));
  const banned = clauses.flatMap(({ side, paths }) => (side === 'mayNot' ? paths : []));
  const unturned = clauses.filter(
    ({ side, paths, isPartial }) => paths.length === 0 || isPartial || (side === 'mayNot' && paths.some(undoes)),
  );
  return {
    globs: {
      may: [...new Set([...assumed, ...named])],
      mayNot: [...new Set([...banned, ...usual.mayNot])].filter((ban) => !undoes(ban)),
    },
    unturned: [...new Set(unturned.map(({ text }) => text))],
    assumed,
  };
}

/** The lead's prose names the department table without its folder. */
const isNamed = (path: string) => (glob: string) => glob.endsWith(`/${path}`) && /\p{Script=Han}/u.test(path);

function clausesOf(prose: string, side: Side): Clause[] {
  const sentences = prose.split(/[\r\n]+/).flatMap((line) => splitBullet(line).text.split(/[;\uff1b\u3002]|\.\s/));
  return sentences.flatMap((sentence) => {
    // In "src/, but not src/keys/ or src/pay/", every path after "not" belongs to the opposite list.
    let hasTurned = false;
    return sentence.split(/[,\uff0c]/).flatMap((part): Clause[] => {
      const text = part.trim();
      if (/^(|-|无|none)$/i.test(text) || impliedClause.test(text)) return [];
      const turn = hasTurned ? 0 : text.search(side === 'may' ? negation : exception);
      const [before, after] = turn < 0 ? [text, ''] : [text.slice(0, turn), text.slice(turn)];
      const [paths, others] = [globsIn(before), globsIn(after)];
      hasTurned ||= others.length > 0;
      if (side === 'mayNot') return [{ side, text, paths, isPartial: others.length > 0 }];
      const bans: Clause[] = turn < 0 ? [] : [{ side: 'mayNot', text, paths: others, isPartial: false }];
      return paths.length === 0 && turn >= 0 ? bans : [{ side, text, paths, isPartial: narrowed.test(text) }, ...bans];
    });
  });
}

/** The paths in the text that are valid globs. Any other path stays in the prose only. */
function globsIn(text: string): string[] {
  return pathsIn(text).flatMap((path) => {
    try {
      return checkedGlob(path, (cause) => {
        throw new Error(cause);
      });
    } catch {
      return [];
    }
  });
}
