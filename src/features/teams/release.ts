import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { NodeRecord } from '../../store/teams.ts';
import { abridged } from '../../text/bytes.ts';
import { pathList, stateWord } from '../../text/gate-text.ts';
import type { Translate } from '../../text/words.ts';
import { extraAudits } from './audits.ts';
import { cardText, type Change } from './change.ts';
import { hashesOf, type Checkout } from './checkout.ts';
import { warningsOn } from './files/warnings.ts';
import { fileList, forgetSettled, ownershipOf, within, type Ownership } from './ownership.ts';
import { noteOwnWrites, runningBaseline } from './running-baseline.ts';
import { move } from './states.ts';

const remarksShown = 20;
const noGit = 'The project is not in git, so nothing is committed.';

export async function adviseRelease(
  change: Change,
  node: NodeRecord,
  advice: string | undefined,
  checkout: Checkout | undefined,
): Promise<void> {
  const { folder, words } = await change.files();
  const { t } = words;
  const { due, lacking } = await extraAudits(change, node);
  if (due[0])
    throw new Refusal('node_not_ready', `${due[0].id} has not yet audited the node ${node.node}.`, {
      next: `Dispatch ${due[0].id}.`,
    });
  const found = checkout && (await ownershipOf(change, node, checkout));
  const files = found ? [...found.own, ...found.setUp] : [];
  const { warnings, faults } = await warningsOn(folder);
  move(node, 'advised');
  // A release card's `risk` is never shortened as a whole, so each line here must limit its own length.
  const risks = [
    ...(found ? [strayIn(found, node, t), ...(await sharedIn(change, found))] : [t(noGit)]),
    found && (await submodulesIn(found, checkout, t)),
    found && hooksLine(await changedHooks(found, checkout), t),
    ...acceptedIn(node, t),
    await noteDrift(change, node),
    ...lacking.map((department) => t('The team has no {department} department to audit this.', { department })),
    ...node.feedback
      .slice(-remarksShown)
      .map((words) => t('Since its last work: {words}', { words: abridged(words, cardText) })),
    ...remarksOn(node, t),
    ...faults,
    ...warnings,
  ];
  const card = {
    result: t('{title} has passed: {audits}.', {
      title: node.title,
      audits: node.audits.map(({ department }) => department).join(', '),
    }),
    judge: t('Whether to release it.'),
    advice: advice ?? t('The lead advises release.'),
    risk: risks.filter(Boolean).join('\n') || undefined,
    next_step: found
      ? t(
          "If you approve, {count} file is committed, with the team's own. Nothing is pushed.|If you approve, {count} files are committed, with the team's own. Nothing is pushed.",
          { count: files.length },
        )
      : t(noGit),
    ...fileList(files),
    report: node.audits.at(-1)?.report,
  };
  change.openGate('release', card, node);
}

function strayIn({ stray }: Ownership, { node }: NodeRecord, t: Translate): string | undefined {
  if (stray.length === 0) return undefined;
  return [
    t('These changes belong to no node, so nothing is committed: {paths}', { paths: pathList(stray, t) }),
    t('To commit without them: `seatmux team approve {node} --alone`, or C in the Team view.', { node }),
  ].join('\n');
}

async function submodulesIn({ own }: Ownership, checkout: Checkout, t: Translate): Promise<string | undefined> {
  const paths = (await checkout.changedSubmodules()).filter((path) => own.includes(path));
  if (paths.length === 0) return undefined;
  return t('Changes inside a submodule stop the commit. Commit them there first: {paths}', {
    paths: pathList(paths, t),
  });
}

async function sharedIn(change: Change, { shared }: Ownership): Promise<string[]> {
  const { folder, words } = await change.files();
  return shared.map(({ other, paths }) =>
    words.t('Another node has also changed: {paths}. The changes of {node} ({state}) to them are committed too.', {
      paths: pathList(paths, words.t, 20),
      node: other.node,
      state: stateWord(other.state, folder.language),
    }),
  );
}

function acceptedIn({ accepted = [] }: NodeRecord, t: Translate): string[] {
  return accepted.flatMap(({ department, paths, reason }) => [
    t('{department} wrote outside its limits: {paths}', { department, paths: pathList(paths, t, 20) }),
    t('The lead accepted that: {reason}', { reason: abridged(reason, cardText) }),
  ]);
}

function remarksOn({ remarks = [], audits }: NodeRecord, t: Translate): string[] {
  const bounded = (lines: string[], report = ''): string[] => [
    ...lines.slice(0, remarksShown).map((line) => abridged(line, cardText)),
    ...(lines.length > remarksShown
      ? [`${t('… and {count} more', { count: lines.length - remarksShown })} ${report}`.trim()]
      : []),
  ];
  return [
    ...bounded(remarks),
    ...audits.flatMap(({ department, remarks, report }) =>
      bounded(remarks, report).map((remark) => `${department}: ${remark}`),
    ),
  ];
}

/** Seats work in the person's own checkout, so they can change the hooks that the commit would run as the person. */
async function changedHooks({ byNodes }: Ownership, checkout: Checkout): Promise<string[]> {
  return [...new Set(byNodes.filter(within(await checkout.hookPaths())))].sort();
}

function hooksLine(paths: string[], t: Translate): string | undefined {
  if (paths.length === 0) return undefined;
  return t('A department has changed git hooks, which the commit runs as you: {paths}', {
    paths: pathList(paths, t, 20),
  });
}

/** Returns a warning about changed hooks, unless a commit has already stopped once for the same hook contents. */
async function noteHooks(
  change: Change,
  node: NodeRecord,
  found: Ownership,
  checkout: Checkout,
): Promise<string | undefined> {
  const { folder, words } = await change.files();
  const before = new Map(node.hooks_seen);
  node.hooks_seen = await hashesOf(folder.root, await changedHooks(found, checkout));
  return hooksLine(differing(node.hooks_seen, before), words.t);
}

/** Returns a warning about the files that have changed since the audit. Each change is reported only once. */
async function noteDrift(change: Change, node: NodeRecord): Promise<string | undefined> {
  const { folder, words } = await change.files();
  const before = new Map(node.seen);
  node.seen = await hashesOf(folder.root, [...before.keys()]);
  const paths = differing(node.seen, before);
  return paths.length > 0
    ? words.t('These files have changed since the audit: {paths}', { paths: pathList(paths, words.t, 20) })
    : undefined;
}

const differing = (now: [string, string][], before: Map<string, string>): string[] =>
  now.flatMap(([path, hash]) => (before.get(path) === hash ? [] : path));

/**
 * Commits the node, and returns a message for the person and the lead.
 * `alone` leaves stray changes out. Never pushes.
 */
export async function commitNode(
  change: Change,
  node: NodeRecord,
  checkout: Checkout | undefined,
  alone = false,
): Promise<string> {
  const { t } = (await change.files()).words;
  const command = `seatmux team approve ${node.node}${alone ? ' --alone' : ''}`;
  const again = t('Once that is fixed, `{command}` commits the node.', { command });
  const leave = (...lines: string[]): string => (node.cause = lines.join('\n'));
  if (!checkout) return leave(t(noGit), again);
  try {
    const found = await ownershipOf(change, node, checkout);
    const stray = strayIn(found, node, t);
    if (stray && !alone) return leave(stray);
    const submodules = await submodulesIn(found, checkout, t);
    if (submodules) return leave(submodules, again);
    const drift = await noteDrift(change, node);
    if (drift) return leave(drift, t('Nothing is committed. `{command}` commits them as they are.', { command }));
    const hooks = await noteHooks(change, node, found, checkout);
    if (hooks)
      return leave(
        hooks,
        t('Nothing is committed. Read the hooks first: `{command}` then commits, which runs them.', { command }),
      );

    const paths = [...found.own, ...found.setUp, ...found.teams];
    if (paths.length === 0) return t('The node has nothing to commit.');
    const commit = await commitAndNoteWrites(change, checkout, paths, `${node.title}\n\nNode: ${node.node}`);
    node.commit = commit;
    await checkout.uncommitted().then(
      (left) => forgetSettled(change, left),
      // Ignore a failure: the next `ownershipOf` calls `forgetSettled` again.
      () => {},
    );
    return [
      t('Committed as {commit}.', { commit: commit.slice(0, 12) }),
      ...(await sharedIn(change, found)),
      ...(stray ? [t('Left out: {paths}', { paths: pathList(found.stray, t) })] : []),
    ].join(' ');
  } catch (error) {
    return leave(messageOf(error), again);
  }
}

/**
 * Commits, possibly while a department is working. A hook may reformat the committed files, so the running assignment's
 * baseline is updated: those edits must not count as the department's.
 */
async function commitAndNoteWrites(
  change: Change,
  checkout: Checkout,
  paths: string[],
  message: string,
): Promise<string> {
  const baseline = runningBaseline(change);
  if (!baseline) return checkout.commit(paths, message);
  const { paths: shared } = (await change.files()).folder;
  const isTheirs = within([shared.collaboration, ...(await checkout.changedSince(baseline))]);
  const untouched = paths.filter((path) => !isTheirs(path));
  try {
    return await checkout.commit(paths, message);
  } finally {
    await noteOwnWrites(change, untouched);
  }
}
