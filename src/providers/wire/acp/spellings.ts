/**
 * Every path that an agent might interpret `path` as. Grok strips the spaces, quotes and `\n` that a model puts around
 * a path. CodeBuddy drops a leading `file:` or `@`, and reads a backslash as a slash.
 */
export function spellingsOf(path: string): string[] {
  const trimmed = path.replace(/^[\s"'`]+|(?<![\s"'`]|\\[nrt])(\\[nrt]|[\s"'`])+$/g, '');
  const unprefixed = path.replace(/^file:(\/\/)?/, '').replaceAll('\\', '/');
  return [...new Set([path, trimmed, unprefixed, unprefixed.replace(/^@/, '')])].filter((each) => each !== '');
}
