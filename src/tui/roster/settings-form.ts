import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../protocol/refusal.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { openForm, type FormOptions } from '../sheets/form.ts';

export type Edit = [path: string[], value: unknown];

export interface Editor extends Pick<FormOptions, 'title' | 'fields' | 'warning'> {
  /** What the fields now say. Only what differs from what they said at first is written. */
  edits(): Edit[];
  /** Throws what the settings' own check cannot see. */
  check?(): void;
}

/** A draft is taken up again only while the settings that it began from still hold. */
export function openEditor(room: Room, editor: Editor): void {
  const atFirst = editor.edits();
  openForm(room, `settings ${editor.title} ${JSON.stringify(atFirst)}`, () => ({
    ...editor,
    verb: 'save',
    async submit() {
      const edits = editor.edits().filter((edit) => !atFirst.some((old) => isDeepStrictEqual(old, edit)));
      if (edits.length === 0) return;
      editor.check?.();
      return save(room, edits);
    },
  }));
}

export function changeNow(room: Room, path: string[], value: unknown): void {
  room.attempt(save(room, [[path, value]]), (word) => word);
}

async function save({ settings }: Room, edits: Edit[]): Promise<string> {
  try {
    await settings.change(edits);
  } catch (error) {
    // The file's path would take the few rows that there are for the cause.
    const { code, message, next } = Refusal.from(error);
    throw new Refusal(code, message.replace(`${settings.path}: `, ''), { next });
  }
  return t('Saved {keys}.', { keys: edits.map(([path]) => path.join('.')).join(', ') });
}
