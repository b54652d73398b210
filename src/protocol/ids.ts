// No i, l, o or u: ids are read off a screen and typed.
const alphabet = '0123456789abcdefghjkmnpqrstvwxyz';

export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => alphabet[byte % alphabet.length]).join('');
}
