/** Each value is joined to its flag, so that none can be read as a flag itself. */
export function joinedFlags(values: Record<string, string | undefined>): string[] {
  return Object.entries(values).flatMap(([flag, value]) => (value === undefined ? [] : `--${flag}=${value}`));
}
