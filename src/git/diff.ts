// Shows work as a list of files and as a unified diff. Files in submodules appear under their full paths.
import { limits } from '../protocol/limits.ts';
import type { ChangedFile } from '../protocol/worktree.ts';
import type { Contents } from './contents.ts';
import type { Repository } from './repository.ts';
import { changesBetween, emptyTree, linkMode } from './trees.ts';

/** Two trees of one repository. `expanded` are the submodules that another part shows. */
export interface Part {
  repository: Repository;
  from: string;
  to: string;
  prefix?: string;
  expanded?: string[];
}

export async function partsOf(contents: Contents, from: string, to: string): Promise<Part[]> {
  const { checkout: repository, prefix, inner, strays } = contents;
  const expanded: string[] = [];
  const parts: Part[] = [{ repository, from, to, prefix, expanded }];
  for (const { path, before } of inner.length > 0 ? await changesBetween(repository, from, to) : []) {
    const submodule = before.mode === linkMode ? inner.find((each) => each.path === path) : undefined;
    if (!submodule || submodule.isStale || !(await submodule.checkout.commitOf(before.id))) continue;
    // If the link moved to a commit with the same files, keep the link's line: the diff would show nothing else.
    if (submodule.tree !== (await submodule.checkout.treeOf(before.id))) expanded.push(path);
  }
  for (const submodule of inner) {
    const isExpanded = expanded.includes(submodule.path);
    const own = submodule.isStale ? submodule.head : submodule.tree;
    const before = isExpanded ? await repository.run(['rev-parse', `${from}:${submodule.path}`]) : own;
    parts.push(...(await partsOf(submodule, before, submodule.tree)));
  }
  for (const { path, tree } of strays)
    parts.push({ repository, from: await emptyTree(repository), to: tree, prefix: `${prefix}${path}/` });
  return parts.filter((part) => part.from !== part.to);
}

const withExclusions = { GIT_LITERAL_PATHSPECS: '0' };

function comparing({ from, to, expanded = [] }: Part, ...options: string[]): string[] {
  const excluded = expanded.map((path) => `:(exclude,literal)${path}`);
  return ['diff-tree', '-r', '--ignore-submodules=none', ...options, from, to, '--', ...excluded];
}

export async function filesIn(parts: Part[]): Promise<ChangedFile[]> {
  const lists = parts.map(async (part) => {
    const counts = await part.repository.names(comparing(part, '-z', '--numstat', '--no-renames'), withExclusions);
    return counts.map((line) => {
      const [added, removed, ...name] = line.split('\t');
      return { path: (part.prefix ?? '') + name.join('\t'), added: Number(added) || 0, removed: Number(removed) || 0 };
    });
  });
  return (await Promise.all(lists)).flat();
}

/** A unified diff. Reading stops one byte past the size limit, so that `cutOf` can detect the cut. */
export async function diffOf(parts: Part[]): Promise<string> {
  let diff = '';
  for (const part of parts) {
    const room = limits.diffBytes + 1 - Buffer.byteLength(diff);
    if (room <= 0) break;
    const { repository, prefix = '' } = part;
    const args = comparing(part, '-p', '-M', `--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`);
    diff += (await repository.shell(`g -c core.quotePath=false "$@" | head -c ${room}`, args, withExclusions)).stdout;
  }
  return diff;
}

/** A warning, if `diffOf` stopped at the size limit. */
export function cutOf(diff: string): string[] {
  return Buffer.byteLength(diff) > limits.diffBytes ? [`The diff is cut at ${limits.diffBytes / 2 ** 20} MiB.`] : [];
}
