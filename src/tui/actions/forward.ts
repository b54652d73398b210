import { newId } from '../../protocol/ids.ts';
import type { TaskCard } from '../../protocol/room.ts';
import { hasEnded } from '../../protocol/status.ts';
import { thisMachine } from '../../protocol/task.ts';
import { label } from '../../render/rows.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import type { Field, Option } from '../sheets/fields.ts';
import { Form } from '../sheets/form.tsx';
import { fieldWithHint } from './hinted-field.ts';
import { LiveChoice } from './live-choice.ts';
import { wordFor } from './message.ts';
import { startSeat, written } from './new-task.ts';
import { accessOptions, Workers } from './workers.ts';

const titleColumns = 24;

/** Passes a task's answer on whole, to another seat or to a new one in the same folder. */
export function openForward(room: Room, task: TaskCard): void {
  const make = (): ForwardForm => new ForwardForm(room, task, new Workers(room));
  void room.openDraft(`forward ${task.invocation_id}`, make).workers.load();
}

class ForwardForm extends Form {
  constructor(
    room: Room,
    task: TaskCard,
    readonly workers: Workers,
  ) {
    super(room, {
      get title() {
        return t('Forward the answer of {provider} · {title}', { provider: task.provider, title: task.title });
      },
      verb: 'forward',
      ...forwarding(room, task, workers),
    });
  }
}

function forwarding(room: Room, from: TaskCard, workers: Workers): { fields: Field[]; submit: () => Promise<string> } {
  const others = (): TaskCard[] =>
    room.state.latest
      .filter(({ seat_id, meeting, archived }) => seat_id !== from.seat_id && !meeting && !archived)
      .filter(({ status, session_id }) => session_id !== undefined || !hasEnded(status))
      .reverse();
  const brief = fieldWithHint('Brief', 'What is to be done with it?', { isLong: true });
  const kind = new LiveChoice<'new' | 'existing'>('To', () => {
    const existing: Option<'existing'>[] = others().length > 0 ? [['existing', t('another seat')]] : [];
    return [['new', t('a new seat')], ...existing];
  });
  const who = new LiveChoice<string>('Who', () => {
    if (kind.value === 'existing')
      return others().map(({ seat_id, provider, title }) => [seat_id, `${provider} · ${label(title, titleColumns)}`]);
    return workers.options();
  });
  const seat = (): TaskCard | undefined => others().find(({ seat_id }) => seat_id === who.value);
  const access = new LiveChoice('Access', () => accessOptions('read', (seat() ?? workers.named(who.value))?.access));

  return {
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
