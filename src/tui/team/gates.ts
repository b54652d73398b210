// A decision names the id of the gate that was shown, so it can never apply to a newer card that the person has not
// seen.
import { newId } from '../../protocol/ids.ts';
import type { Board, Gate } from '../../protocol/team.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { TextField } from '../sheets/fields.ts';
import { needed, openForm } from '../sheets/form.ts';
import { partsOf } from './card-content.ts';
import type { Item } from './place.ts';
import { ReadFirst } from './read-first.ts';
import { showReply, tryTo } from './replies.ts';
import { nameOfItem, topicWords } from './wording.ts';

type Decision = 'approve' | 'reject';
type Gated = Item & { gate: Gate };

const holesOf = (item: Gated): Record<string, string> => ({
  name: nameOfItem(item),
  question: topicWords(item.gate.topic),
});

async function pass(room: Room, item: Gated, decision: Decision, reason?: string): Promise<void> {
  const reply = await room.link.request('pass_gate', { request_id: newId(), id: item.gate.gate_id, decision, reason });
  showReply(room, t(decision === 'approve' ? 'Approved {name}.' : 'Rejected {name}.', holesOf(item)), reply);
}

export function approve(room: Room, item: Gated): void {
  room.open(
    new ReadFirst(room, {
      title: t('Approve {name}? {question}', holesOf(item)),
      parts: partsOf(item),
      verb: 'approve',
      run: () => tryTo(room, t('Not approved'), pass(room, item, 'approve')),
      remark: () => decideInWords(room, item, 'approve'),
    }),
  );
}

/** Commits a node at its release gate, or one that is released and still uncommitted. */
export function commit(room: Room, { cwd }: Board, item: Item, alone: boolean): void {
  const name = nameOfItem(item);
  const send = async (): Promise<void> => {
    const id = item.gate?.gate_id ?? name;
    const reply = await room.link.request('pass_gate', { request_id: newId(), id, cwd, decision: 'approve', alone });
    showReply(room, t('Approved {name}.', { name }), reply);
  };
  room.open(
    new ReadFirst(room, {
      title: t(alone ? 'Commit {name} without the changes that belong to no node?' : 'Commit {name}?', { name }),
      parts: partsOf(item),
      verb: 'commit',
      run: () => tryTo(room, t('Not approved'), send()),
    }),
  );
}

export function decideInWords(room: Room, item: Gated, decision: Decision): void {
  openForm(room, `${decision} ${item.gate.gate_id}`, () => {
    const isApproval = decision === 'approve';
    const placeholder = t(isApproval ? 'What should the team keep in mind?' : 'What is wrong, and what should change?');
    const reason = new TextField('Message', { isLong: true, placeholder });
    return {
      title: t(isApproval ? 'Approve {name}? {question}' : 'Reject {name}? {question}', holesOf(item)),
      fields: [reason],
      verb: decision,
      submit: () => pass(room, item, decision, needed(reason.value, t('Write something first.'))),
    };
  });
}
