import { t } from '../../text/words.ts';
import { ChoiceField, TextField, type Field } from '../sheets/fields.ts';

/** Private instructions for up to sixteen members in two fields: one picks the member, the other edits its text. */
export class Instructions {
  readonly fields: Field[];
  private readonly texts: Map<string, TextField>;

  constructor(members: string[]) {
    const textFor = (member: string): TextField =>
      new TextField('Instructions', { isLong: true, placeholder: t('For {member} alone', { member }) });
    this.texts = new Map(members.map((member) => [member, textFor(member)]));
    const choice = new ChoiceField<string>('Privately to', () =>
      members.map((member) => [member, this.texts.get(member)?.value ? `${member}*` : member]),
    );
    const text = (): TextField => this.texts.get(choice.value ?? '')!;
    const texts = [...this.texts.values()];
    this.fields = [
      choice,
      {
        label: 'Instructions',
        get box() {
          return text().box;
        },
        get isDirty() {
          return texts.some(({ isDirty }) => isDirty);
        },
        keys: (room) => text().keys(room),
        press: (key) => text().press(key),
        rows: (...shape) => text().rows(...shape),
      },
    ];
  }

  get written(): Record<string, string> {
    return Object.fromEntries([...this.texts].flatMap(([member, { value }]) => (value ? [[member, value]] : [])));
  }
}
