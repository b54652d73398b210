/** In `run <who> --best-of`, `who` is a candidate too, unless it is already in the list. */
export function candidatesOf(who: string | undefined, listed: string[]): string[] {
  return who === undefined || listed.includes(who.toLowerCase()) ? listed : [who.toLowerCase(), ...listed];
}
