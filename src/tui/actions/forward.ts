import { newId } from '../../protocol/ids.ts';
import type { TaskCard } from '../../protocol/room.ts';
import { hasEnded } from '../../protocol/status.ts';
import { thisMachine } from '../../protocol/task.ts';
import { label } from '../../render/rows.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { ChoiceField, fieldWithHint, type Option } from '../sheets/fields.ts';
import type { FormOptions } from '../sheets/form.ts';
import { wordFor } from './message.ts';
import { startSeat, written } from './new-task.ts';
import { accessOptions, openWorkerForm, type Workers } from './workers.ts';

const titleColumns = 24;

/** Opens the form that forwards a task's whole answer, to another seat or to a new seat in the same folder. */
export function openForward(room: Room, task: TaskCard): void {
  openWorkerForm(room, `forward ${task.invocation_id}`, (workers) => forwardForm(room, task, workers));
}

function forwardForm(room: Room, from: TaskCard, workers: Workers): FormOptions {
  const others = (): TaskCard[] =>
    room.state.latest
      .filter(
        ({ seat_id, meeting, landing, archived }) => seat_id !== from.seat_id && !meeting && !landing && !archived,
      )
      .filter(({ status, pipeline, part_of }) => hasEnded(status) || !(pipeline ?? part_of))
      .filter(({ status, session_id }) => session_id !== undefined || !hasEnded(status))
      .reverse();
  const brief = fieldWithHint('Brief', 'What should be done with the answer?', { isLong: true });
  const kind = new ChoiceField<'new' | 'existing'>('To', () => {
    const existing: Option<'existing'>[] = others().length > 0 ? [['existing', t('another seat')]] : [];
    return [['new', t('a new seat')], ...existing];
  });
  const who = new ChoiceField<string>('Who', () => {
    if (kind.value === 'existing')
      return others().map(({ seat_id, provider, title }) => [seat_id, `${provider} · ${label(title, titleColumns)}`]);
    return workers.options();
  });
  const seat = (): TaskCard | undefined => others().find(({ seat_id }) => seat_id === who.value);
  const access = new ChoiceField('Access', () => accessOptions('read', (seat() ?? workers.named(who.value))?.access));

  return {
    get title() {
      return t('Forward the answer of {provider} · {title}', { provider: from.provider, title: from.title });
    },
    verb: 'forward',
    fields: [brief, kind, who, access],
    async submit() {
      const [prompt, forward, to] = [written(brief), [from.message_id ?? ''], seat()];
      if (to) {
        const { invocation_id } = to;
        const request = { invocation_id, request_id: newId(), message: prompt, when: 'after', forward } as const;
        const reply = await room.link.request('message_seat', request);
        room.show('seats', to.seat_id);
        return wordFor(reply);
      }
      const worker = await workers.chosenIn(who);
      const { cwd, machine = thisMachine } = from;
      return startSeat(room, { ...worker.request, prompt, forward, cwd, machine, access: access.value });
    },
  };
}
