// Dropping, postponing and resuming a node. The person does these directly, or approves a gate that the lead opens.
// None of them touches the node's files. Only `discard` does, and it moves the changes to a git stash.
import { Refusal } from '../../protocol/refusal.ts';
import type { Card, Shelving } from '../../protocol/team.ts';
import type { NodeRecord } from '../../store/teams.ts';
import { pathList } from '../../text/gate-text.ts';
import type { Phrase } from '../../text/words.ts';
import type { Change } from './change.ts';
import type { Checkout } from './checkout.ts';
import { editFile } from './files/edit-file.ts';
import { withBlock } from './files/markdown.ts';
import { fileList, filesOf, forgetSettled, ownershipOf } from './ownership.ts';
import { canMove, move, notNow, type Move } from './states.ts';

const ways: Record<Shelving, { step: Move; asks: Phrase; done: Phrase; follows: Phrase }> = {
  drop: {
    step: 'dropped',
    asks: 'Whether to drop the node permanently.',
    done: '{node} is dropped.',
    follows: '`seatmux team discard {node}` moves its changes to a git stash.',
  },
  postpone: {
    step: 'postponed',
    asks: 'Whether to postpone the node.',
    done: '{node} is postponed.',
    follows: '`seatmux team resume {node}` resumes it where it left off.',
  },
  resume: {
    step: 'taken_up',
    asks: 'Whether to resume the node.',
    done: '{node} is resumed.',
    follows: 'The node continues where it left off.',
  },
};

export const mayShelve = (node: NodeRecord, how: Shelving): boolean => canMove(node, ways[how].step);

function checkMayShelve(node: NodeRecord, how: Shelving): void {
  if (!mayShelve(node, how)) throw notNow(node);
  if (node.turn?.status === 'working') throw busyWith(node);
}

const busyWith = ({ node, turn }: NodeRecord): Refusal =>
  new Refusal('seat_busy', `${turn?.department} is on the node ${node}.`, { next: 'Call wait.' });

/**
 * Opens a gate for the lead's request. It replaces the node's open gate, which is restored if the person rejects it.
 */
export async function askToShelve(
  change: Change,
  node: NodeRecord,
  how: Shelving,
  reason: string,
  checkout: Checkout | undefined,
): Promise<void> {
  checkMayShelve(node, how);
  // When the waiting assignment ends, it could open another gate over this one.
  if (node.turn?.status === 'waiting') throw busyWith(node);
  const { t } = (await change.files()).words;
  const account = await filesCard(change, node, how, checkout);
  suspendGate(node).asked = reason;
  change.openGate(how, { ...account, result: reason, judge: t(ways[how].asks) }, node);
}

export async function passShelvingGate(
  change: Change,
  node: NodeRecord,
  how: Shelving,
  { decision, reason }: { decision: 'approve' | 'reject'; reason?: string },
  checkout: Checkout | undefined,
): Promise<void> {
  node.decided.push({ gate_id: node.gate!.gate_id, topic: how, decision, reason, at: Date.now() });
  if (decision === 'approve') return shelve(change, node, how, reason?.trim() || node.kept?.asked, checkout);
  const { folder, words } = await change.files();
  const text = `${words.t('The person rejected: {topic}.', { topic: words.topic(how) })} ${reason ?? ''}`.trim();
  await folder.addToLog('lead', `${node.node}: ${text}`);
  node.gate = undefined;
  change.tell({ kind: 'rejected', node, text });
  if (node.state === 'postponed') await postFilesCard(change, node, 'postpone', checkout);
  else restoreGate(change, node);
}

export async function shelve(
  change: Change,
  node: NodeRecord,
  how: Shelving,
  reason: string | undefined,
  checkout: Checkout | undefined,
): Promise<void> {
  checkMayShelve(node, how);
  const { folder, words } = await change.files();
  const { t } = words;
  node.reason = reason?.trim() || undefined;
  const done = [t(ways[how].done, { node: node.node }), node.reason].filter(Boolean).join(' ');
  if (how === 'resume') await takeUp(change, node, done);
  else await setAside(change, node, how, checkout);
  await folder.addToLog('lead', `${node.node}: ${done}`);
}

async function setAside(
  change: Change,
  node: NodeRecord,
  how: 'drop' | 'postpone',
  checkout: Checkout | undefined,
): Promise<void> {
  const { t } = (await change.files()).words;
  const { state, turn, cause } = node;
  const kept = suspendGate(node);
  if (state !== 'postponed') Object.assign(kept, { turn, cause });
  node.stood ??= state;
  node.turn = undefined;
  move(node, ways[how].step);
  const card = await postFilesCard(change, node, how, checkout);
  const lines = [
    card.files && t('Its changes: {paths}', { paths: pathList(card.files, t, 20, card.files_total) }),
    card.risk,
    card.next_step,
    turn?.status === 'manual' &&
      t('Tell {department} in its own window to stop. What it has changed there is not known.', {
        department: turn.department,
      }),
  ].flatMap((line) => line || []);
  kept.entries.push(...(await closeEntries(change, node)));
  if (how === 'drop') node.kept = node.paused = undefined;
  for (const line of lines) change.warn(line);
  change.tell({ kind: how === 'drop' ? 'dropped' : 'postponed', node, text: card.result, card });
}

async function takeUp(change: Change, node: NodeRecord, text: string): Promise<void> {
  const { folder } = await change.files();
  // In a fresh clone there is no `kept`: the board file says only that the node is postponed.
  const { turn, cause, entries = [] } = node.kept ?? {};
  for (const { department, text } of entries) {
    const { paths } = await folder.department(department).catch(() => folder.lead());
    await editFile(folder.files, paths.inbox, (source) => withBlock(source, text));
  }
  move(node, 'taken_up');
  Object.assign(node, { turn, cause, gate: undefined, stood: undefined, reason: undefined });
  change.tell({ kind: 'approved', node, text });
  restoreGate(change, node);
}

/** Closes the node's gate. The first call saves the gate and the card in `kept`, so that they can be restored. */
function suspendGate(node: NodeRecord): NonNullable<NodeRecord['kept']> {
  node.kept ??= { gate: node.gate, card: node.card, entries: [] };
  node.gate = undefined;
  return node.kept;
}

function restoreGate(change: Change, node: NodeRecord): void {
  const { gate, card } = node.kept ?? {};
  node.kept = undefined;
  node.card = card;
  if (gate) change.showGate(gate.topic, gate.card, node);
}

/** Closes the node's waiting entries in every inbox, and returns them. */
async function closeEntries(change: Change, { node }: NodeRecord): Promise<{ department: string; text: string }[]> {
  const { folder } = await change.files();
  const entries = [];
  for (const { id } of await folder.activeDepartments())
    for (const entry of await folder.inbox(id))
      if (!entry.isDone && entry.node === node) entries.push({ department: id, text: entry.text });
  for (const id of new Set(entries.map(({ department }) => department))) await folder.closeEntries(id, node);
  return entries;
}

async function postFilesCard(
  change: Change,
  node: NodeRecord,
  how: Shelving,
  checkout: Checkout | undefined,
): Promise<Card> {
  const { t } = (await change.files()).words;
  const result = [t(ways[how].done, { node: node.node }), node.reason].filter(Boolean).join(' ');
  return change.post(node, { ...(await filesCard(change, node, how, checkout)), result });
}

/** The part of a card that names the node's files, and says what becomes of them. */
async function filesCard(
  change: Change,
  node: NodeRecord,
  how: Shelving,
  checkout: Checkout | undefined,
): Promise<Omit<Card, 'result'>> {
  const { t } = (await change.files()).words;
  const all = filesOf(node);
  const { own, shared } = checkout ? await ownershipOf(change, node, checkout) : { own: all, shared: [] };
  const follows = t(ways[how].follows, { node: node.node });
  if (how === 'resume') return { ...fileList(own), next_step: follows };
  const gone = all.filter((path) => !own.some((each) => `${each}/`.startsWith(`${path}/`)));
  const risks = [
    ...(node.breach?.length ? [t('Written outside the limits: {paths}', { paths: pathList(node.breach, t) })] : []),
    ...shared.map(({ other, paths }) =>
      t('{node} has also changed these, and its release commits them whole: {paths}', {
        node: other.node,
        paths: pathList(paths, t),
      }),
    ),
    ...(gone.length > 0 ? [t('Already committed or undone: {paths}', { paths: pathList(gone, t) })] : []),
  ];
  const stay = own.length > 0 ? 'Its changes stay in the project, uncommitted.' : 'It has no uncommitted changes.';
  const canFollow = how === 'postpone' || (checkout && own.length > 0);
  return {
    ...fileList(own),
    risk: risks.join('\n') || undefined,
    next_step: canFollow ? `${t(stay)} ${follows}` : t(stay),
  };
}

/** Moves a dropped node's changes to a git stash. A file that another node has also changed stays as it is. */
export async function discard(change: Change, node: NodeRecord, checkout: Checkout | undefined): Promise<void> {
  if (node.state !== 'dropped')
    throw new Refusal('node_not_ready', `The node ${node.node} is ${node.state}.`, { next: 'Drop the node first.' });
  if (!checkout)
    throw new Refusal('node_not_ready', 'The project is not in git, so discarded changes could not be restored.', {
      next: 'Remove the changes by hand.',
    });
  // Files that the stash changes now would count as the working department's writes.
  const busy = change.workingNode;
  if (busy) throw busyWith(busy);
  const { folder, words } = await change.files();
  const { t } = words;
  const { own, shared } = await ownershipOf(change, node, checkout);
  const paths = own.filter((path) => !shared.some((each) => each.paths.includes(path)));
  const stash = await checkout.stash(paths, `seatmux: dropped node ${node.node}`);
  forgetSettled(change, await checkout.uncommitted());
  const left = filesOf(node);
  const taken = paths.filter((path) => !left.includes(path));
  const text = [
    stash
      ? t('Moved to a git stash: {paths}. `git stash apply {stash}` brings them back.', {
          paths: pathList(taken, t, 20),
          stash: stash.slice(0, 12),
        })
      : t('Nothing was moved.'),
    ...(left.length > 0
      ? [t('These files stay, because they also contain other work: {paths}', { paths: pathList(left, t, 20) })]
      : []),
  ];
  for (const line of text) change.warn(line);
  if (!stash) return;
  change.post(node, { result: node.card?.result ?? node.title, next_step: text.join('\n'), ...fileList(left) });
  change.tell({ kind: 'notice', node, text: text.join(' ') });
  await folder.addToLog('lead', `${node.node}: ${text.join(' ')}`).catch(() => {});
}
