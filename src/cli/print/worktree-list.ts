import type { ListedWorktree } from '../../protocol/worktree.ts';
import { dollars } from '../../text/dollars.ts';
import { counted } from '../../text/counted.ts';
import { onMachine, pathOn } from '../../text/on-machine.ts';
import { safeLine } from '../../text/safe-text.ts';
import { cutToWidth, widthOf } from '../../text/width.ts';
import { table } from './table.ts';

const headings = ['TASK', 'STATE', 'FILES', 'OUTCOME', 'PROVIDER', 'LINES', 'COST', 'BEHIND', 'TITLE', 'PATH'];
const titleColumn = headings.indexOf('TITLE');
const shortestTitle = 16;

/**
 * Fits the table into `columns` by dropping the paths, then shortening the titles. If that is not enough, each worktree
 * takes two lines.
 */
export function worktreeList(all: ListedWorktree[], columns: number): string {
  if (all.length === 0) return 'There are no worktrees.\n';
  const rows = [headings, ...all.map(rowOf)];
  if (widest(table(rows)) <= columns) return table(rows);
  const facts = (row: string[]): string[] => row.slice(0, titleColumn);
  const titleRoom = columns - widest(table(rows.map(facts))) - 2;
  if (titleRoom < shortestTitle) return all.map((each) => twoLines(each, columns)).join('');
  return table(rows.map((row) => [...facts(row), cutToWidth(safeLine(row[titleColumn] ?? ''), titleRoom)]));
}

function rowOf(worktree: ListedWorktree): string[] {
  const { invocation_id, state, unmerged_files, outcome, commits_behind, would_conflict, title, path } = worktree;
  return [
    invocation_id,
    state,
    String(unmerged_files ?? ''),
    outcome ?? '',
    providerOf(worktree),
    linesOf(worktree),
    costOf(worktree),
    [commits_behind?.toString(), would_conflict && 'conflicts'].filter(Boolean).join(', '),
    title,
    pathOn(path, worktree),
  ];
}

function twoLines(worktree: ListedWorktree, columns: number): string {
  const { invocation_id, state, title, outcome, unmerged_files, commits_behind, would_conflict } = worktree;
  const facts = [
    providerOf(worktree),
    outcome,
    unmerged_files && `${counted(unmerged_files, 'file')} ${linesOf(worktree)}`,
    costOf(worktree),
    commits_behind && `${commits_behind} behind`,
    would_conflict && 'conflicts',
  ];
  const heading = cutToWidth(`${invocation_id}  ${state}  ${safeLine(title)}`, columns);
  return `${heading}\n  ${safeLine(facts.filter(Boolean).join(' · '))}\n`;
}

function providerOf({ provider = '', machine }: ListedWorktree): string {
  return onMachine(provider, { machine });
}

function linesOf({ lines_added = 0, lines_removed = 0 }: ListedWorktree): string {
  return lines_added + lines_removed > 0 ? `+${lines_added} -${lines_removed}` : '';
}

function costOf({ cost_usd }: ListedWorktree): string {
  return cost_usd === undefined ? '' : dollars(cost_usd);
}

function widest(text: string): number {
  return Math.max(...text.split('\n').map(widthOf));
}
