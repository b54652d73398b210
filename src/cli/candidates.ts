/** The provider or post before the brief of `run --best-of` is a candidate too, unless the list has it already. */
export function candidatesOf(who: string | undefined, listed: string[]): string[] {
  return who === undefined || listed.includes(who.toLowerCase()) ? listed : [who.toLowerCase(), ...listed];
}
