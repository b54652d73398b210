export type Mask = (text: string) => string;

const hidden = '[masked]';
const secretWord = 'api[_-]?key|access[_-]?key|private[_-]?key|secret|token|passw(?:or)?d|passphrase|credentials?';
const secretName = new RegExp(`(?:${secretWord}|authorization|cookie|_key|_pat)$`, 'i');

// A masked value holds no shell syntax, so a mask can never hide a command from whoever approves it.
const value = String.raw`[^\s"'\`$;|&<>(){}\\]`;
const quotedValue = String.raw`[^\n"'\`$;|&<>(){}\\]`;

/**
 * Each keeps its first group and hides the rest. Every open repetition ends its pattern, which keeps them linear,
 * and is a plain `*`, as V8 runs out of stack on a long match of `{n,}`.
 */
const patterns = [
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----\s{0,2})[A-Za-z0-9+/=]{16}[A-Za-z0-9+/=]*(?:\r?\n[A-Za-z0-9+/=]+(?=\r?\n)){0,1000}/g,
  /()(?<![\w-])(?:sk|rk|xai|glpat|xox[a-z])[-_][\w-]{16}[\w-]*/g,
  /()\b(?:gh[pousr]_|github_pat_|npm_|hf_|AIza)[\w-]{20}[\w-]*/g,
  /()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /()(?<![\w-])eyJ[\w-]{8,500}\.eyJ[\w.-]{8}[\w.-]*/g,
  /(\b(?:Bearer|Authorization: {0,2}(?:Basic|token)) {1,2})[\w.~+/=-]{8}[\w.~+/=-]*/gi,
  new RegExp(String.raw`(:\/\/[\w.%+-]{0,100}:)(?:(?![@/])${value}){1,200}(?=@)`, 'g'),
  new RegExp(String.raw`((?:${secretWord})(?:_key)?["']? {0,2}[=:] {0,2}["'])${quotedValue}{4,200}(?=["'])`, 'gi'),
  new RegExp(String.raw`((?:${secretWord})(?:_key)?["']?(?:=|: {0,2})["']?)${value}{4}${value}*`, 'gi'),
  new RegExp(String.raw`(--(?:${secretWord}) {1,2}["']?)(?!-)${value}{4}${value}*`, 'gi'),
];

export function secretsIn(env: Record<string, string>): string[] {
  return Object.entries(env).flatMap(([name, text]) =>
    secretName.test(name) && text.length >= 8 && !text.startsWith('/') ? [text] : [],
  );
}

export function maskFor(env: Record<string, string>): Mask {
  return maskOf(secretsIn(env));
}

/** Hides these secrets, also as JSON spells them, and whatever else has the shape of one. */
export function maskOf(secrets: string[]): Mask {
  const spellings = secrets.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]);
  const known = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  return (text) =>
    patterns.reduce(
      (masked, pattern) => masked.replace(pattern, `$1${hidden}`),
      known.reduce((masked, secret) => masked.replaceAll(secret, hidden), text),
    );
}

/** Masks every string and name in a JSON value, and the whole of any that stands under a secret's name. */
export function maskedJson(json: unknown, mask: Mask): string {
  return JSON.stringify(json ?? null, (key, item: unknown) => {
    if (typeof item === 'string') return secretName.test(key) ? hidden : mask(item);
    if (typeof item !== 'object' || item === null || Array.isArray(item)) return item;
    const masked = new Map<string, unknown>();
    for (const [name, field] of Object.entries(item)) {
      // Two names that mask alike must not hide a field from whoever approves it.
      let shown = mask(name);
      while (masked.has(shown)) shown += ` ${masked.size}`;
      masked.set(shown, field);
    }
    return Object.fromEntries(masked);
  });
}
