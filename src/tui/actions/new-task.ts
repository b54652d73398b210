import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { waitingWords } from '../../text/pipeline-text.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { ChoiceField, fieldWithHint, TextField, yesOrNo } from '../sheets/fields.ts';
import type { FormOptions } from '../sheets/form.ts';
import { placeFrom, recentFolders, shortFolder } from './folders.ts';
import { modelFields } from './model-fields.ts';
import { PipelineFields } from './pipeline-fields.ts';
import { accessOptions, openWorkerForm, type Worker, type Workers } from './workers.ts';

/** What a new task starts from, such as a meeting. The messages in `forward` go with its brief, whole. */
interface Origin {
  title: string;
  brief: string;
  forward: string[];
  folder?: string;
}

export function openNewTask(room: Room): void {
  openWorkerForm(room, 'new task', (workers) => newTaskForm(room, workers));
}

export function openNewTaskFrom(room: Room, from: Origin): void {
  openWorkerForm(room, `new task ${from.forward.join()}`, (workers) => newTaskForm(room, workers, from));
}

/** Starts or queues a seat, and selects it. */
export async function startSeat(room: Room, request: Omit<Params<'start'>, 'request_id'>): Promise<string> {
  const { invocation_id, status, waiting, warnings } = await room.link.request('start', {
    ...request,
    request_id: newId(),
    queue: true,
  });
  room.show('seats', invocation_id);
  if (warnings?.length) {
    room.warn(warnings.join(' '));
    return '';
  }
  if (waiting && waiting.on !== 'slot') return t('Queued: it {waits}.', { waits: waitingWords(waiting).join(' ') });
  return t(status === 'queued' ? 'Queued until a slot is free.' : 'Started.');
}

export function written(field: TextField): string {
  if (field.value !== undefined) return field.value;
  throw new Refusal('invalid_argument', t('The brief is empty.'), { next: t('Say what the seat is to do.') });
}

function newTaskForm(room: Room, workers: Workers, from?: Origin): FormOptions {
  const brief = fieldWithHint('Brief', 'What should be done?', { isLong: true, value: from?.brief });
  const pipeline = new PipelineFields(room, workers);
  const who = new ChoiceField<string>('Who', () =>
    pipeline.hasCandidates ? t('those ticked under Best of') : workers.options(),
  );
  const worker = (): Worker | undefined => workers.named(who.value);
  const folder = new TextField('Folder', {
    value: from?.folder,
    placeholder: shortFolder(room.cwd, room),
    get suggestions() {
      // The room's own folder is already the placeholder, so suggest it last.
      const [own = '', ...others] = recentFolders(room);
      return [...others, own];
    },
  });
  const [model, effort] = modelFields(room, worker, { blank: 'its default' });
  const access = new ChoiceField('Access', () => accessOptions('write', worker()?.access));
  const worktree = new ChoiceField('Worktree', () => pipeline.worktreeReason ?? yesOrNo());
  const check = fieldWithHint('Check', 'a command to run afterwards, such as npm test');

  return {
    get title() {
      return from?.title ?? t('New task');
    },
    verb: 'start',
    fields: [brief, who, folder, model, effort, access, worktree, check],
    more: { hint: 'after, reviewer, attempts, land, best of, limits…', fields: pipeline.all },
    async submit() {
      const prompt = written(brief);
      const chosen = pipeline.hasCandidates ? undefined : await workers.chosenIn(who);
      const steps = pipeline.request();
      return startSeat(room, {
        ...chosen?.request,
        ...steps,
        prompt,
        forward: from?.forward,
        ...placeFrom(folder.value, room),
        provider_options: { model: model.value, effort: effort.value },
        access: access.value,
        worktree: steps.land ?? worktree.value,
        check: check.value,
      });
    },
  };
}
