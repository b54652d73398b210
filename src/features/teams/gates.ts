// Only the person passes a gate. The caller's connection proves who the person is; no argument or file can do so.
import type { Params } from '../../protocol/requests.ts';
import type { Topic } from '../../protocol/team.ts';
import type { NodeRecord } from '../../store/teams.ts';
import type { Change } from './change.ts';
import { settleDoubt } from './hand-in.ts';
import { canMove, move, type Move } from './states.ts';

const approvals: Partial<Record<Topic, Move>> = {
  design: 'look_confirmed',
  experience: 'experience_confirmed',
  release: 'released',
};

export async function passGate(
  change: Change,
  node: NodeRecord,
  { decision, reason }: Params<'pass_gate'>,
): Promise<void> {
  const { gate_id, topic, card } = node.gate!;
  const { folder, words } = await change.files();
  const isApproved = decision === 'approve';
  // Rejecting a question from a report rejects finished work, so the node goes back for rework.
  // A question from the lead may not concern any work.
  const isOnWork = card.report !== undefined && !node.turn && canMove(node, 'sent_back');
  const step = isApproved ? approvals[topic] : (approvals[topic] || isOnWork) && 'sent_back';
  if (step) move(node, step);
  if (topic === 'design') node.look_confirmed = isApproved;
  if (topic === 'experience') node.experience_confirmed = isApproved;
  node.gate = undefined;
  node.decided.push({ gate_id, topic, decision, reason, at: Date.now() });

  const verdict = words.t(isApproved ? 'The person approved: {topic}.' : 'The person rejected: {topic}.', {
    topic: words.topic(topic),
  });
  const text = [verdict, reason?.trim()].filter(Boolean).join(' ');
  if (reason?.trim() || !isApproved) node.feedback.push(text);
  await folder.addToLog('lead', `${node.node}: ${text}`);
  if (node.state === 'released') await folder.closeEntries('lead', node.node);
  else change.tell({ kind: isApproved ? 'approved' : 'rejected', node, text });
  if (topic === 'doubt') await settleDoubt(change, node, isApproved);
}
