/**
 * Each key is a sentence as the supervisor writes it, with `{holes}` for what varies. Its value is what the person reads:
 * - a string is the Chinese, where the English suits the person as it is;
 * - a pair is the English and the Chinese;
 * - `null` leaves out what only a boss can use.
 *
 * A hole keeps its text, except that `{cause}` is retold as sentences, `{time}` is shown in local time, and `{status}`,
 * `{kind}`, `{why}`, `{field}` and `{files}` are looked up in `fragments.ts`.
 */
export type Wording = Record<string, string | readonly [english: string, chinese: string] | null>;
