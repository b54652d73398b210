import { t } from '../../text/words.ts';
import { ChoiceField, TextField, type Field, type Option } from '../sheets/fields.ts';

/** Private instructions for any of sixteen members in two fields: one chooses the member, the other holds its text. */
export class Instructions {
  readonly fields: Field[];
  private readonly texts: Map<string, TextField>;

  constructor(members: string[]) {
    const textFor = (member: string): TextField =>
      new TextField('Instructions', { isLong: true, placeholder: t('For {member} alone', { member }) });
    this.texts = new Map(members.map((member) => [member, textFor(member)]));
    const options = members.map((member): Option<string> => [member, member]);
    const choice = new ChoiceField('Privately to', options);
    const text = (): TextField => this.texts.get(choice.value ?? '')!;
    this.fields = [
      {
        label: choice.label,
        keys: () => choice.keys(),
        press: (key) => choice.press(key),
        rows: (...shape) => {
          for (const option of options) option[1] = this.texts.get(option[0])?.value ? `${option[0]}*` : option[0];
          return choice.rows(...shape);
        },
      },
      {
        label: 'Instructions',
        get box() {
          return text().box;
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
