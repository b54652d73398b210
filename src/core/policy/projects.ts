import type { Machine } from '../../process/machine.ts';
import type { ProjectSettings, Settings } from '../../settings/schema.ts';
import { isWithin } from '../../text/paths.ts';

// The shell is named in full, since a model may choose the shell too.
const shellCall = /^(?:\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/(?:ba|z)?sh -l?c (.+)$/s;
const longestWrapped = 100_000;
const quotedPiece = /'([^']*)'|"((?:[^"\\$`]|\\["\\$`])*)"|([\w./:@%+=,-]+)/gy;

/** The configured projects that contain `folder`, innermost first. */
export async function projectsAround(
  folder: string,
  { projects }: Settings,
  home: string | undefined,
  machine: Machine,
): Promise<(ProjectSettings & { path: string; root: string })[]> {
  const entries = Object.entries(projects);
  if (entries.length === 0) return [];
  const paths = entries.map(([path]) => path.replace(/^~/, () => home ?? '~'));
  const [real, ...roots] = await Promise.all([folder, ...paths].map((path) => machine.realPath(path)));
  return entries
    .map(([path, project], index) => ({ ...project, path, root: roots[index] ?? '' }))
    .filter(({ root }) => real !== undefined && root.startsWith('/') && isWithin(root, real))
    .sort((a, b) => b.root.length - a.root.length);
}

/** Matches exactly, ignoring the `sh -c '…'` that some CLIs put around every command. */
export function allowsCommand({ allow }: ProjectSettings, command: string): boolean {
  return allow.includes(command.trim()) || allow.includes(scriptIn(command) ?? '');
}

/** Undefined unless the shell is given one word and nothing else. */
function scriptIn(command: string): string | undefined {
  const word = (command.length <= longestWrapped && shellCall.exec(command)?.[1]) || '';
  const pieces = [...word.matchAll(quotedPiece)];
  if (pieces.map(([whole]) => whole).join('') !== word) return undefined;
  return pieces
    .map(([, single, double, bare]) => single ?? bare ?? double?.replace(/\\(.)/g, '$1'))
    .join('')
    .trim();
}
