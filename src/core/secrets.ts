// A log, an alert, a search or an export mixes the work of many clients, so it is masked for the secrets of them all.
import { maskedJson, maskOf, secretsIn } from '../text/mask.ts';
import { safeText } from '../text/safe-text.ts';

const mostKept = 500;
/** Oldest first, and in memory only. */
const known = new Set<string>();
let mask = maskOf([]);

export function learnSecrets(env: Record<string, string>): void {
  const secrets = secretsIn(env).map(safeText).filter(Boolean);
  const isNews = secrets.some((secret) => !known.has(secret));
  for (const secret of secrets) {
    known.delete(secret);
    known.add(secret);
  }
  for (const oldest of known) if (known.size > mostKept) known.delete(oldest);
  if (isNews) mask = maskOf([...known]);
}

/** Colours may stand inside a secret, as grep leaves them. So a text with a secret is also made plain. */
export function maskKnown(text: string): string {
  const plain = safeText(text);
  const masked = mask(plain);
  return masked === plain ? text : masked;
}

export function maskedRecord<Shape extends object>(record: Shape): Shape {
  return JSON.parse(maskedJson(record, maskKnown)) as Shape;
}
