import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../protocol/refusal.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { openForm, type FormOptions } from '../sheets/form.ts';

export type Edit = [path: string[], value: unknown];

export interface Editor extends Pick<FormOptions, 'title' | 'fields' | 'warning'> {
  /** The fields' current values. Only those that differ from the initial values are written. */
  edits(): Edit[];
  /** Throws for a problem that the settings' own validation cannot detect. */
  check?(): void;
}

/** The draft's name includes the initial values, so a draft is reopened only if those settings have not changed. */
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
    // Strip the file's path: it would use up the few rows that the form has for the error.
    const { code, message, next } = Refusal.from(error);
    throw new Refusal(code, message.replace(`${settings.path}: `, ''), { next });
  }
  return t('Saved {keys}.', { keys: edits.map(([path]) => path.join('.')).join(', ') });
}
