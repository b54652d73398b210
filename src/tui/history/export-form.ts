import { writeFile } from 'node:fs/promises';
import type { Hit } from '../../protocol/history.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import { exportText, type ExportFormat } from '../../text/export-text.ts';
import { resolveFrom } from '../../text/paths.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { ChoiceField, TextField } from '../sheets/fields.ts';
import type { FormOptions } from '../sheets/form.ts';
import { idOf } from './hits.ts';

export async function exported(room: Room, hit: Hit, format: ExportFormat, include_private = false): Promise<string> {
  const record = await room.link.request('show', { id: idOf(hit), include_private, masked: true });
  return exportText(record, format);
}

export function exportForm(room: Room, hit: Hit): FormOptions {
  const format = new ChoiceField<ExportFormat>('Format', [
    ['markdown', 'Markdown'],
    ['json', 'JSON'],
  ]);
  const usualName = (): string => `seatmux-${idOf(hit)}.${format.value === 'json' ? 'json' : 'md'}`;
  const to = new ChoiceField<'file' | 'clipboard'>('Send to', [
    ['file', t('the file')],
    ['clipboard', t('the clipboard')],
  ]);
  const path = new TextField('Path', {
    get placeholder() {
      return usualName();
    },
    onEdit(name) {
      if (name) to.set('file');
      if (/\.json$/i.test(name ?? '')) format.set('json');
      if (/\.(md|markdown)$/i.test(name ?? '')) format.set('markdown');
    },
  });
  const replace = ChoiceField.yesOrNo('Overwrite');
  const withPrivate = ChoiceField.yesOrNo('Off the record too');

  return {
    title: t('Export: {title}', { title: hit.title }),
    fields: [path, format, to, replace, ...('group_id' in hit ? [withPrivate] : [])],
    verb: 'export',
    async submit() {
      const name = path.value ?? usualName();
      const text = await exported(room, hit, format.value!, withPrivate.value);
      if (to.value === 'clipboard') return room.copy(text);
      const file = resolveFrom(room.cwd, name, room.env.HOME);
      await writeFile(file, text, { flag: replace.value ? 'w' : 'wx' }).catch((error: NodeJS.ErrnoException) => {
        throw refusalOf(error, name);
      });
      return t('Exported to {path}', { path: file });
    },
  };
}

function refusalOf(error: NodeJS.ErrnoException, path: string): Refusal {
  const [cause, next] =
    error.code === 'EEXIST'
      ? [t('{path} exists already.', { path }), t('Give another path, or set Overwrite to yes.')]
      : [`${messageOf(error)}.`, t('Give the path of a file, in a folder that exists and that you may write to.')];
  return new Refusal('invalid_argument', cause, { next });
}
