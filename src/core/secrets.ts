// Logs, alerts, searches and exports mix the work of many clients, so they mask every client's secrets.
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

/** Colour codes can split a secret, as in grep's output. So a text with a secret also loses its colours. */
export function maskKnown(text: string): string {
  const plain = safeText(text);
  const masked = mask(plain);
  return masked === plain ? text : masked;
}

export function maskedRecord<Shape extends object>(record: Shape): Shape {
  return JSON.parse(maskedJson(record, maskKnown)) as Shape;
}
