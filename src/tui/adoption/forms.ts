// The forms that continue or fork a thread.
import type { Params } from '../../protocol/requests.ts';
import type { TaskCard } from '../../protocol/room.ts';
import type { OutsideThread } from '../../protocol/sessions.ts';
import { thisMachine, type Access } from '../../protocol/task.ts';
import { workerOf } from '../../render/wording.ts';
import { t, type Phrase } from '../../text/words.ts';
import { startSeat, written } from '../actions/new-task.ts';
import { accessOptions } from '../actions/workers.ts';
import type { Room } from '../room.ts';
import { ChoiceField, fieldWithHint } from '../sheets/fields.ts';
import { openForm } from '../sheets/form.ts';

interface Thread {
  request: Pick<Params<'start'>, 'provider' | 'session_id' | 'cwd' | 'machine'>;
  name: { provider: string; title: string };
  access: Access;
  /** The fork then defaults to a worktree of its own, because two seats that write must not share one. */
  isInWorktree?: boolean;
}

const titles = {
  continue: 'Continue {provider} · {title}',
  fork: 'Fork {provider} · {title}',
} satisfies Record<string, Phrase>;
type How = keyof typeof titles;

export function openAdoption(room: Room, { provider, session_id, first_words }: OutsideThread, how: How): void {
  const request = { provider, session_id, cwd: room.cwd, machine: thisMachine };
  openThreadForm(room, { request, name: { provider, title: first_words || session_id }, access: 'write' }, how);
}

export function openFork(room: Room, task: TaskCard): void {
  const { session_id, title, access, worktree } = task;
  const name = { provider: workerOf(task), title };
  openThreadForm(room, { request: { session_id }, name, access, isInWorktree: Boolean(worktree) }, 'fork');
}

function openThreadForm(room: Room, thread: Thread, how: How): void {
  openForm(room, `${how} ${thread.request.session_id}`, () => {
    const brief = fieldWithHint('Brief', 'What should be done?', { isLong: true });
    const access = new ChoiceField('Access', () => accessOptions(thread.access));
    const worktree = ChoiceField.yesOrNo('Worktree', thread.isInWorktree);
    return {
      get title() {
        return t(titles[how], thread.name);
      },
      verb: how,
      fields: how === 'fork' ? [brief, access, worktree] : [brief, access],
      submit: () =>
        startSeat(room, {
          ...thread.request,
          prompt: written(brief),
          access: access.value,
          ...(how === 'fork' && { fork: true, worktree: worktree.value }),
        }),
    };
  });
}
