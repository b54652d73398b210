// Parses the verdict of a review or an audit. Anything other than pass or fail counts as no verdict.

export type Verdict = 'pass' | 'fail';

/** A field's value, with what was written after it. */
export interface Valued<Value> {
  value: Value;
  remark: string;
}

const longestField = 2000;

/**
 * Makes a parser for a field with fixed values. Emphasis, quotes and symbols such as ✅ may surround the value. Any
 * further text must be set off by punctuation, and is returned as the remark.
 */
export function fieldReader<Value extends string>(
  spellings: Record<Value, RegExp>,
): (text: string) => Valued<Value> | undefined {
  const readers = Object.entries<RegExp>(spellings).map(([value, { source }]) => ({
    value: value as Value,
    pattern: new RegExp(
      String.raw`^[^\p{L}\p{N}~]*(?:${source})(?=\s*(?:$|[^\p{L}\p{N}\s])|\s*\n)(?![-_/']\p{L})(.*)$`,
      'isu',
    ),
  }));
  return (text) => {
    const plain = text.slice(0, longestField).normalize('NFKC');
    for (const { value, pattern } of readers) {
      const remark = pattern.exec(plain)?.[1];
      if (remark === undefined) continue;
      // The part that was not read may take the value back, so a text that long always has a remark.
      if (text.length > longestField) return { value, remark: `${remark.trim()}…` };
      return { value, remark: /[\p{L}\p{N}?]/u.test(remark) ? remark.trim() : '' };
    }
    return undefined;
  };
}

const subject = '(?:overall:? |(?:the )?audit |本[轮次]|审[核计查]|测试|复测|验收|[整总]体|予以){0,2}';

export const readVerdict = fieldReader<Verdict>({
  pass: new RegExp(`${subject}(?:pass(?:ed|es)?|通过)`),
  fail: new RegExp(`${subject}(?:fail(?:ed|s)?|not pass(?:ed)?|[不未]通过|失败)`),
});

// The line may have emphasis, or be a heading or a bullet. It may not be a quotation, which is somebody else's words.
const verdictLine = /^[ \t#*_`•-]{0,12}(?:final |overall |最终)?(?:verdict|结论)[*_` ]{0,6}[:：](.*)$/i;

/** The raw text after `Verdict:` in a line. Undefined for any other line. */
export const verdictGivenIn = (line: string): string | undefined => verdictLine.exec(line)?.[1];
