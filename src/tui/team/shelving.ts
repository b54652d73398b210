// Dropping and postponing a node, and what follows each.
import { newId } from '../../protocol/ids.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Board, TeamNode } from '../../protocol/team.ts';
import { fileLines } from '../../text/gate-text.ts';
import { t, type Phrase } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { TextField } from '../sheets/fields.ts';
import { openForm } from '../sheets/form.ts';
import { ReadFirst } from './read-first.ts';
import { showReply, tryTo } from './replies.ts';

type How = Params<'shelve_node'>['how'];

const done: Record<How, Phrase> = {
  drop: '{node} is dropped.',
  postpone: '{node} is postponed.',
  resume: '{node} is resumed.',
  discard: 'The changes of {node}',
};

async function send(room: Room, { cwd }: Board, { node }: TeamNode, how: How, reason?: string): Promise<void> {
  const reply = await room.link.request('shelve_node', { request_id: newId(), cwd, node, how, reason });
  showReply(room, t(done[how], { node }), reply);
}

export function setAside(room: Room, board: Board, target: TeamNode, how: 'drop' | 'postpone'): void {
  const { node, turn } = target;
  const isWorking = turn?.status === 'working';
  openForm(room, `${board.team_id} ${how} ${node} ${isWorking}`, () => {
    const reason = new TextField('Message', { isLong: true, placeholder: t('A reason (optional)') });
    const question = t(how === 'drop' ? 'Drop {node} permanently?' : 'Postpone {node}?', { node });
    return {
      title: `${question} ${t(isWorking ? 'Its seat is stopped. Its changes stay.' : 'Its changes stay.')}`,
      fields: [reason],
      verb: how,
      submit: () => send(room, board, target, how, reason.value),
    };
  });
}

export function resume(room: Room, board: Board, node: TeamNode): void {
  tryTo(room, t('Not taken up'), send(room, board, node, 'resume'));
}

export function discard(room: Room, board: Board, node: TeamNode): void {
  room.open(
    new ReadFirst(room, {
      title: t('Move the changes of {node} to a git stash?', { node: node.node }),
      parts: [['Files', fileLines(node.card ?? {}, t), 'code']],
      verb: 'move them',
      run: () => tryTo(room, t('Nothing was moved.'), send(room, board, node, 'discard')),
    }),
  );
}
