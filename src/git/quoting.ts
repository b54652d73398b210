// Converts paths to and from the quoted form that git uses without `-z`. Only that form survives as text when a name is
// not UTF-8. In an unquoted string, each high byte of such a name is stored as a lone surrogate.
import { isUtf8 } from 'node:buffer';

const escapes: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };
const surrogates = 0xdc00;

export function unquote(printed: string): string {
  if (!printed.startsWith('"')) return printed;
  const latin = printed
    .slice(1, -1)
    .replace(/\\(?:([0-7]{3})|(.))/g, (_, octal?: string, letter: string = '') =>
      octal ? String.fromCharCode(parseInt(octal, 8)) : (escapes[letter] ?? letter),
    );
  const bytes = Buffer.from(latin, 'latin1');
  if (isUtf8(bytes)) return bytes.toString();
  return latin.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(surrogates + byte.charCodeAt(0)));
}

export function quote(path: string): string {
  const octal = (character: string): string => `\\${(character.charCodeAt(0) % 256).toString(8).padStart(3, '0')}`;
  return `"${path.replace(/["\\\n\r\udc80-\udcff]/gu, octal)}"`;
}
