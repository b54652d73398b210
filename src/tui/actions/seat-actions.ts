import { newId } from '../../protocol/ids.ts';
import { t } from '../../text/words.ts';
import type { SeatTarget } from '../seats/seat-target.ts';
import { Confirm } from '../sheets/confirm.tsx';
import { Form } from '../sheets/form.tsx';
import { fieldWithHint } from './hinted-field.ts';

export function confirmCancel({ room, task }: SeatTarget): void {
  const { invocation_id, provider, title, meeting, held } = task;
  const lines = [
    t('The task stops now. What it has done to files remains.'),
    ...(meeting ? [t('The round goes on without {member}.', { member: meeting.member })] : []),
    ...(held ? [t('The message that waits is kept, and not sent.')] : []),
  ];
  room.open(
    new Confirm(room, {
      title: t('Cancel {provider} · {title}?', { provider, title }),
      lines,
      verb: 'cancel the task',
      run: () => room.attempt(room.link.request('cancel', { id: invocation_id })),
    }),
  );
}

export function continueSeat({ room, task: { invocation_id } }: SeatTarget): void {
  room.attempt(room.link.request('continue_seat', { invocation_id, request_id: newId() }), () => t('Continued.'));
}

export function openRename({ room, task: { invocation_id, seat_id, title } }: SeatTarget): void {
  room.openDraft(`rename ${seat_id}`, () => {
    const name = fieldWithHint('Name', 'Leave it empty for the title of its task.', { value: title });
    return new Form(room, {
      title: t('Rename the seat'),
      fields: [name],
      verb: 'rename',
      submit: async () => void (await room.link.request('rename_seat', { invocation_id, name: name.value ?? '' })),
    });
  });
}

export function toggleArchived({ room, task: { invocation_id, archived } }: SeatTarget): void {
  room.attempt(room.link.request('archive_seat', { invocation_id, archived: !archived }), () =>
    t(archived ? 'Back in the list.' : 'Archived. Z shows it.'),
  );
}
