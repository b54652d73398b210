/**
 * Each key is a sentence as the supervisor writes it, with `{holes}` for the parts that vary. The value is what the
 * person reads:
 * - a string is the Chinese, and the key itself serves as the English;
 * - a pair is the English and the Chinese;
 * - `null` drops a sentence that only a boss can use.
 * A hole's text is copied unchanged, with three exceptions. `{cause}` is reworded as sentences. `{time}` is shown in
 * local time. `{status}`, `{kind}`, `{why}`, `{field}` and `{files}` are looked up in `fragments.ts`.
 */
export type Wording = Record<string, string | readonly [english: string, chinese: string] | null>;
