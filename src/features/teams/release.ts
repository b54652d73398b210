import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { Card } from '../../protocol/team.ts';
import type { NodeRecord } from '../../store/teams.ts';
import { someOf } from '../../text/some-of.ts';
import type { Translate } from '../../text/words.ts';
import { extraAudits } from './audits.ts';
import type { Change } from './change.ts';
import { hashesOf, type Checkout } from './checkout.ts';
import { isOpen } from './nodes.ts';
import { move } from './states.ts';

export async function adviseRelease(
  change: Change,
  node: NodeRecord,
  advice: string | undefined,
  checkout: Checkout | undefined,
): Promise<void> {
  const { words } = await change.files();
  const { due, lacking } = await extraAudits(change, node);
  if (due[0])
    throw new Refusal('node_not_ready', `${due[0].id} has not yet audited the node ${node.node}.`, {
      next: `Dispatch ${due[0].id}.`,
    });
  const risks = lacking.map((department) =>
    words.t('The team has no {department} department to audit this.', { department }),
  );
  const { obstacle, shared } = await sortChanges(change, node, checkout);
  move(node, 'advised');
  change.openGate(
    'release',
    releaseCard(
      node,
      advice,
      [obstacle, shared, await noteDrift(change, node), ...risks].filter((risk) => risk !== undefined),
      words.t,
    ),
    node,
  );
}

function releaseCard(node: NodeRecord, advice: string | undefined, risks: string[], t: Translate): Card {
  const remarks = node.audits.flatMap(({ department, remarks }) => remarks.map((remark) => `${department}: ${remark}`));
  return {
    result: t('{title} has passed: {audits}.', {
      title: node.title,
      audits: node.audits.map(({ department }) => department).join(', '),
    }),
    judge: t('Whether to release it.'),
    advice: advice ?? t('The lead advises release.'),
    risk: [...risks, ...remarks, ...(node.remarks ?? [])].join('\n') || undefined,
    next_step: t(
      'If you approve, its {count} file is committed. Nothing is pushed.|If you approve, its {count} files are committed. Nothing is pushed.',
      { count: node.files.length },
    ),
    report: node.audits.at(-1)?.report,
  };
}

interface Sorting {
  /** The node's files, plus the team's own files. */
  toCommit: string[];
  /** Why nothing can be committed. */
  obstacle?: string;
  /** Another open node has changed these too. */
  shared?: string;
}

/** Sorts the uncommitted changes by the node that made them. */
async function sortChanges(change: Change, node: NodeRecord, checkout: Checkout | undefined): Promise<Sorting> {
  const { folder, words } = await change.files();
  if (!checkout) return { toCommit: [], obstacle: words.t('The project is not in git, so nothing is committed.') };
  const others = change.nodes.filter((each) => each.node !== node.node && (isOpen(each) || !each.commit));
  const running = await Promise.all(
    others.map(async ({ turn }) =>
      turn?.status === 'working' && turn.baseline ? checkout.changedSince(turn.baseline) : [],
    ),
  );
  const within = (paths: string[]): ((path: string) => boolean) => {
    const named = new Set(paths);
    // A report may name a folder as its output.
    return (path) => path.split('/').some((_, index, parts) => named.has(parts.slice(0, index + 1).join('/')));
  };
  const isOwn = within(node.files);
  const isTeams = within([folder.paths.collaboration, folder.paths.progress]);
  const isOthers = within([...others.flatMap(({ files }) => files), ...running.flat()]);

  const uncommitted = await checkout.uncommitted();
  const stray = uncommitted.filter((path) => !isOwn(path) && !isTeams(path) && !isOthers(path));
  const shared = uncommitted.filter((path) => isOwn(path) && !isTeams(path) && isOthers(path));
  return {
    toCommit: uncommitted.filter((path) => isOwn(path) || isTeams(path)),
    obstacle:
      stray.length > 0
        ? words.t('These changes belong to no node, so nothing is committed: {paths}', { paths: someOf(stray) })
        : undefined,
    shared:
      shared.length > 0 ? words.t('Another node has also changed: {paths}', { paths: someOf(shared) }) : undefined,
  };
}

/** Names the files that have changed since the audit. Each change is named once. */
async function noteDrift(change: Change, node: NodeRecord): Promise<string | undefined> {
  const { folder, words } = await change.files();
  const before = new Map(node.seen);
  node.seen = await hashesOf(folder.root, [...before.keys()]);
  const paths = node.seen.flatMap(([path, hash]) => (before.get(path) === hash ? [] : path));
  return paths.length > 0
    ? words.t('These have changed since the audit: {paths}', { paths: someOf(paths) })
    : undefined;
}

/** Commits the node, and returns a message for the person and the lead. Never pushes. */
export async function commitNode(change: Change, node: NodeRecord, checkout: Checkout | undefined): Promise<string> {
  const { t } = (await change.files()).words;
  const again = t('Once that is fixed, `seatmux team approve {node}` commits it.', { node: node.node });
  const leave = (cause: string, next = again): string => (node.cause = `${cause}\n${next}`);
  node.cause = undefined;
  try {
    const { toCommit, obstacle, shared } = await sortChanges(change, node, checkout);
    if (obstacle || !checkout) return leave(`${obstacle}`);
    const drift = await noteDrift(change, node);
    if (drift) {
      const anyway = t('Nothing is committed. `seatmux team approve {node}` commits them as they are.', {
        node: node.node,
      });
      return leave(drift, anyway);
    }
    if (toCommit.length === 0) return t('It has nothing to commit.');
    node.commit = await checkout.commit(toCommit, `${node.title}\n\nNode: ${node.node}`);
    return [t('Committed as {commit}.', { commit: node.commit.slice(0, 12) }), shared].filter(Boolean).join(' ');
  } catch (error) {
    return leave(messageOf(error));
  }
}
