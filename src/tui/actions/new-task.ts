import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { ChoiceField, TextField, type Field } from '../sheets/fields.ts';
import { Form } from '../sheets/form.tsx';
import { placeFrom, recentFolders, shortFolder } from './folders.ts';
import { fieldWithHint } from './hinted-field.ts';
import { LiveChoice } from './live-choice.ts';
import { accessOptions, Workers, type Worker } from './workers.ts';

export function openNewTask(room: Room): void {
  void room.openDraft('new task', () => new NewTaskForm(room, new Workers(room))).workers.load();
}

/** Starts a seat, or puts it in line, and selects it. */
export async function startSeat(room: Room, request: Omit<Params<'start'>, 'request_id'>): Promise<string> {
  const { invocation_id, status, warnings } = await room.link.request('start', {
    ...request,
    request_id: newId(),
    queue: true,
  });
  room.show('seats', invocation_id);
  if (!warnings?.length) return t(status === 'queued' ? 'It waits for a free slot.' : 'Started.');
  room.say({ glyph: '!', word: warnings.join(' '), tone: 'attention' });
  return '';
}

export function written(field: TextField): string {
  if (field.value !== undefined) return field.value;
  throw new Refusal('invalid_argument', t('The brief is empty.'), { next: t('Say what the seat is to do.') });
}

class NewTaskForm extends Form {
  constructor(
    room: Room,
    readonly workers: Workers,
  ) {
    super(room, {
      get title() {
        return t('New task');
      },
      verb: 'start',
      ...newTask(room, workers),
    });
  }
}

function newTask(room: Room, workers: Workers): { fields: Field[]; submit: () => Promise<string> } {
  const brief = fieldWithHint('Brief', 'What is it to do?', { isLong: true });
  const who = new LiveChoice<string>('Who', () => workers.options());
  const worker = (): Worker | undefined => workers.named(who.value);
  const folder = new TextField('Folder', {
    placeholder: shortFolder(room.cwd, room),
    get suggestions() {
      // The first is the placeholder, which the person has already.
      const [own = '', ...others] = recentFolders(room);
      return [...others, own];
    },
  });
  const model = new TextField('Model', {
    get placeholder() {
      return worker()?.model ?? t('its default');
    },
    get suggestions() {
      return worker()?.models;
    },
  });
  const access = new LiveChoice('Access', () => accessOptions('write', worker()?.access));
  const worktree = ChoiceField.yesOrNo('Worktree');
  const check = fieldWithHint('Check', 'a command to run afterwards, such as npm test');

  return {
    fields: [brief, who, folder, model, access, worktree, check],
    async submit() {
      const prompt = written(brief);
      const chosen = await workers.chosenIn(who);
      return startSeat(room, {
        ...chosen.request,
        prompt,
        ...placeFrom(folder.value, room),
        provider_options: { model: model.value },
        access: access.value,
        worktree: worktree.value,
        check: check.value,
      });
    },
  };
}
