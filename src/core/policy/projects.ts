import type { Machine } from '../../process/machine.ts';
import type { ProjectSettings, Settings } from '../../settings/schema.ts';
import { isWithin } from '../../text/paths.ts';

export type Project = ProjectSettings & { path: string; root: string };

/** The configured projects that contain `folder`, innermost first. */
export async function projectsAround(
  folder: string,
  { projects }: Settings,
  home: string | undefined,
  machine: Machine,
): Promise<Project[]> {
  const entries = Object.entries(projects);
  if (entries.length === 0) return [];
  const paths = entries.map(([path]) => path.replace(/^~/, () => home ?? '~'));
  const [real, ...roots] = await Promise.all([folder, ...paths].map((path) => machine.realPath(path)));
  return entries
    .map(([path, project], index) => ({ ...project, path, root: roots[index] ?? '' }))
    .filter(({ root }) => real !== undefined && root.startsWith('/') && isWithin(root, real))
    .sort((a, b) => b.root.length - a.root.length);
}
