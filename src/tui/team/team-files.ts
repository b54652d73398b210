// What the view takes from a team's own files. Their parsers are loaded only when a key asks for one.
import { spawn } from 'node:child_process';
import { stat } from 'node:fs/promises';
import { ProjectFiles } from '../../features/teams/files/project-files.ts';
import type { Board, TeamNode } from '../../protocol/team.ts';
import { markdownContent } from '../../render/markdown.ts';
import { revealed } from '../../text/safe-text.ts';
import { t, translator } from '../../text/words.ts';
import { Reader } from '../reader/reader.ts';
import type { Room } from '../room.ts';
import { check } from '../sheets/form.ts';
import { showNotice } from '../sheets/notice.ts';
import { copyLine } from './replies.ts';

/** The file types that the system's opener only displays. It might execute other types. */
const onlyShown = /\.(html?|pdf|svg|png|jpe?g|gif|webp|avif)$/i;

export async function readReport(room: Room, { cwd }: Board, path: string): Promise<void> {
  const source = await new ProjectFiles(cwd).read(path);
  check(source, t('{path} is not there any more.', { path }));
  // Markdown would take the front matter for a rule and a heading.
  const text = source.text.replace(/^---\r?\n([^]*?\n)---(?=\r?\n)/, '```yaml\n$1```');
  room.open(new Reader(room, { title: path, content: (columns) => markdownContent(text, columns, room.palette) }));
}

/** Returns an https link or an absolute path, so the opener can never take it for an option. */
async function targetOf(root: string, preview: string): Promise<string> {
  if (/^https:\/\//i.test(preview) && URL.canParse(preview)) return new URL(preview).href;
  const path = await new ProjectFiles(root).locate(preview);
  check(onlyShown.test(path), t('{path} is not an HTML file, image, PDF or https link.', { path: preview }));
  const found = await stat(path).catch(() => undefined);
  check(found?.isFile(), t('{path} is not there any more.', { path: preview }));
  return path;
}

export async function openPreview(room: Room, { cwd }: Board, preview: string): Promise<void> {
  const target = await targetOf(cwd, preview);
  const opener = process.platform === 'darwin' ? 'open' : 'xdg-open';
  const byHand = (): void => {
    room.copy(target);
    const lines = [t('{opener} could not open it. This is on your clipboard:', { opener }), revealed(target)];
    showNotice(room, { title: t('Preview'), lines });
  };
  // An opener may last as long as the browser that it starts.
  spawn(opener, [target], { env: room.env, stdio: 'ignore', detached: true })
    .on('spawn', () => room.sayDone(t('Opening {path}', { path: preview })))
    .on('error', byHand)
    .on('exit', (status) => status && byHand())
    .unref();
}

/** Copies the line that wakes the department that a node waits for. The details are in that department's inbox. */
export async function copyWakeUp(room: Room, { cwd }: Board, { node, turn }: TeamNode): Promise<void> {
  const { TeamFolder } = await import('../../features/teams/files/team-folder.ts');
  const folder = await TeamFolder.open(cwd);
  const { greeting, taskLine } = await import('../../features/teams/wake-up.ts');
  const department = await folder.department(turn?.department ?? '');
  const say = translator(folder.language);
  const task = taskLine(node, turn ?? { purpose: 'work' }, department, folder, say);
  copyLine(room, { department: department.id, line: greeting(department, !department.sessionId, say) + task });
}
