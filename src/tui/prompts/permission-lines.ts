import { diffTone } from '../../render/rows.ts';
import { permissionParts, type Permission } from '../../text/permission-parts.ts';
import { linesOf, type DialogLine } from './dialog-text.ts';

const tones = { subject: 'strong', folder: 'quiet', field: 'plain', diff: diffTone } as const;

export function permissionLines(ask: Permission, taskFolder: string): DialogLine[] {
  return permissionParts(ask, taskFolder).flatMap(({ role, mark, text }) =>
    linesOf(mark, role === 'diff' ? withoutHeading(text, ask) : text, tones[role]),
  );
}

/** The one file of an edit is named above its diff, and a low dialog needs the rows. */
function withoutHeading(diff: string, { action }: Permission): string {
  const [path, ...others] = action.type === 'edit' ? action.paths : [];
  const heading = `--- ${path}\n+++ ${path}\n`;
  return others.length === 0 && diff.startsWith(`${heading}@@`) ? diff.slice(heading.length) : diff;
}
