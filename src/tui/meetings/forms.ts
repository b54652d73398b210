// The forms for a remark, a round, a new meeting and a summary.
import { newId } from '../../protocol/ids.ts';
import { membersFor, mostRounds } from '../../protocol/meeting-arguments.ts';
import type { Round } from '../../protocol/meeting.ts';
import type { Params } from '../../protocol/requests.ts';
import type { MembersReply } from '../../protocol/roster.ts';
import type { Timeline } from '../../protocol/timeline.ts';
import { t } from '../../text/words.ts';
import { placeFrom, recentFolders } from '../actions/folders.ts';
import type { Room } from '../room.ts';
import { asOptions, ChoiceField, TextField, type Option } from '../sheets/fields.ts';
import { check, type FormOptions } from '../sheets/form.ts';
import { bestToSumUp } from './conclusions.ts';
import { Instructions } from './instructions.ts';

const ticks = (ids: string[], ticked: string[]): ChoiceField<string> =>
  new ChoiceField('Members', asOptions(ids), undefined, new Set(ticked));

const orderField = (): ChoiceField<Round['order']> =>
  new ChoiceField('Order', [
    ['parallel', t('all at once')],
    ['serial', t('one by one')],
  ]);

/** For a single round the argument is omitted, so that a supervisor of any release accepts the request. */
const roundsField = (): ChoiceField<number | undefined> =>
  new ChoiceField(
    'Rounds',
    Array.from({ length: mostRounds }, (_, index): Option<number | undefined> => [
      index > 0 ? index + 1 : undefined,
      String(index + 1),
    ]),
  );

/** Sends a `round` request, and shows the meeting at its last round. */
async function enter(room: Room, request: Omit<Params<'round'>, 'request_id'>): Promise<void> {
  const { group_id } = await room.link.request('round', { request_id: newId(), ...request });
  room.show('meetings', group_id);
}

export function summaryForm(room: Room, timeline: Timeline): FormOptions {
  const { group_id, title, members } = timeline.card;
  const who = new ChoiceField('Written by', asOptions(members), bestToSumUp(timeline));
  const wish = new TextField('Instructions', { isLong: true, placeholder: t('Anything to add to its brief') });
  return {
    title: t('Sum up {title}', { title }),
    fields: [who, wish],
    verb: 'sum up',
    submit() {
      const task = t(
        'Sum up this meeting for a reader who was not there. Begin with the conclusion in one sentence. Then say what was agreed, who still differs and why, and what to do next. Be fair to every member, and add nothing new.',
      );
      const prompt = [task, wish.value].filter(Boolean).join('\n\n');
      return enter(room, { group_id, prompt, seats: [who.value!], summary: true });
    },
  };
}

export function remarkForm(room: Room, { card: { group_id, title } }: Timeline): FormOptions {
  const text = new TextField('Remark', { isLong: true, placeholder: t('Each member reads it at its next turn.') });
  return {
    title: t('A remark in {title}', { title }),
    fields: [text],
    async submit() {
      check(text.value, t('Write something first.'));
      await enter(room, { group_id, prompt: text.value });
      return t('The remark is on the record.');
    },
  };
}

export function roundForm(room: Room, { card }: Timeline, start = { seats: card.members, prompt: '' }): FormOptions {
  const { group_id, title, members } = card;
  const task = new TextField('Question', { isLong: true, value: start.prompt });
  const [who, order, instructions] = [ticks(members, start.seats), orderField(), new Instructions(members)];
  const rounds = roundsField();
  return {
    title: t('A new round in {title}', { title }),
    fields: [task, who, order, ...instructions.fields, rounds],
    verb: 'start',
    async submit() {
      const seats = members.filter((id) => who.ticked?.has(id));
      check(task.value, t('Write something first.'));
      check(seats.length > 0, t('Tick at least one member.'));
      const round = { prompt: task.value, seats, order: order.value, instructions: instructions.written };
      await enter(room, { group_id, ...round, rounds: rounds.value });
    },
  };
}

/** Each provider that can join a meeting is offered twice, so that a meeting works with only one CLI installed. */
export function meetingForm(room: Room, { members, meeting_members }: MembersReply): FormOptions {
  const able = members.filter(({ modes, error }) => !error && (modes?.includes('discussion') ?? true));
  const providers = [...new Set(able.map(({ provider }) => provider))];
  const twice = membersFor([...providers, ...providers]);
  const usual = meeting_members ? membersFor(meeting_members) : twice.slice(0, 2);
  const offered = new Map([...usual, ...twice].map((member) => [member.id, member]));

  const task = new TextField('Question', { isLong: true });
  const who = ticks(
    [...offered.keys()],
    usual.map(({ id }) => id),
  );
  const suggestions = recentFolders(room);
  const folder = new TextField('Folder', { value: suggestions[0], suggestions });
  const [rounds, order, review] = [roundsField(), orderField(), ChoiceField.yesOrNo('Review first')];
  return {
    title: t('A new meeting'),
    fields: [task, who, rounds, folder, order, review],
    verb: 'start',
    async submit() {
      const seated = [...offered.values()].filter(({ id }) => who.ticked?.has(id));
      check(task.value, t('Write something first.'));
      check(providers.length > 0, t('No CLI that can sit in a meeting was found. See the Roster.'));
      check(seated.length > 1, t('Tick at least two members.'));
      const { cwd, machine } = placeFrom(folder.value, room);
      await enter(room, {
        prompt: task.value,
        members: seated.map((member) => ({ ...member, machine })),
        seats: seated.map(({ id }) => id),
        cwd,
        order: order.value,
        review: review.value,
        rounds: rounds.value,
      });
    },
  };
}
