import { t, type Phrase } from '../../text/words.ts';
import { TextField } from '../sheets/fields.ts';

/** Its placeholder is translated when it is drawn, as a draft can outlast a change of language. */
export function fieldWithHint(
  label: Phrase,
  hint: Phrase,
  options: { isLong?: boolean; value?: string } = {},
): TextField {
  return new TextField(label, {
    ...options,
    get placeholder() {
      return t(hint);
    },
  });
}
