import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../protocol/refusal.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { Confirm } from '../sheets/confirm.tsx';
import type { Field } from '../sheets/fields.ts';
import { Form } from '../sheets/form.tsx';

export type Edit = [path: string[], value: unknown];

export interface Editor {
  title: string;
  fields: Field[];
  /** What the fields now say. Only what differs from what they said at first is written. */
  edits(): Edit[];
  /** Throws what the settings' own check cannot see. */
  check?(): void;
  /** What the person has to confirm first, if anything. */
  warning?(): { title: string; lines: string[] } | undefined;
}

/** A draft is taken up again only while the settings that it began from still hold. */
export function openEditor(room: Room, editor: Editor): void {
  const atFirst = editor.edits();
  room.openDraft(`settings ${editor.title} ${JSON.stringify(atFirst)}`, () => new SettingsForm(room, editor, atFirst));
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

class SettingsForm extends Form {
  constructor(
    private readonly within: Room,
    private readonly editor: Editor,
    atFirst: Edit[],
  ) {
    super(within, {
      ...editor,
      verb: 'save',
      async submit() {
        const edits = editor.edits().filter((edit) => !atFirst.some((old) => isDeepStrictEqual(old, edit)));
        if (edits.length === 0) return;
        editor.check?.();
        return save(within, edits);
      },
    });
  }

  override async submit(): Promise<void> {
    const warning = this.editor.warning?.();
    if (!warning) return super.submit();
    this.within.open(new Confirm(this.within, { ...warning, verb: 'save', run: () => void super.submit() }));
  }
}
