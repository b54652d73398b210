import { layerNames } from '../../../features/teams/files/departments.ts';
import { findPages, metaOf, type Meta, type Query } from '../../../features/teams/files/find.ts';
import { tags } from '../../../features/teams/files/inbox.ts';
import { TeamFolder } from '../../../features/teams/files/team-folder.ts';
import { warnerOf } from '../../../features/teams/files/warnings.ts';
import { safeLine } from '../../../text/safe-text.ts';
import { cutToWidth } from '../../../text/width.ts';
import { translator } from '../../../text/words.ts';
import type { Context, ExitCode, JsonFlag } from '../../context.ts';
import { print } from '../../print/output.ts';
import { words } from './words.ts';

const titleColumns = 160;

export async function onboard({ stdout, stderr }: Context, { dept, json }: JsonFlag & { dept: string }): ExitCode {
  const team = await TeamFolder.open(process.cwd());
  const { id, name, layer, mode, job, paths } = await team.department(dept);
  const { mistakes, progress } = team.paths;
  const read = [paths.role, paths.handoff, paths.inbox, mistakes, ...(layer === 'management' ? [progress] : [])];
  const warnings: string[] = [];
  const waiting = (await team.inbox(id, warnerOf(paths.inbox, translator(team.language), warnings)))
    .filter(({ isDone }) => !isDone)
    .map(({ kind, title, line }) => ({ kind, title, line }));
  stderr.write(warnings.map((warning) => `seatmux: ${warning}\n`).join(''));
  if (json) return void stdout.write(`${JSON.stringify({ id, name, layer, mode, job, read_first: read, waiting })}\n`);

  const say = words[team.language].onboard;
  const titles = waiting.map(
    ({ kind, title }) => `[${tags[team.language][kind]}] ${cutToWidth(safeLine(title), titleColumns)}`,
  );
  stdout.write(
    [
      `${safeLine(name)} (${id}), ${layerNames[team.language][layer]}`,
      `${say.job}: ${safeLine(job)}`,
      `${say.mode}: ${say.modes[mode]}`,
      `${say.read}:`,
      ...read.map((path) => `  ${safeLine(path)}`),
      `${say.waiting}:`,
      ...(titles.length > 0 ? titles : [say.nothing]).map((title) => `  ${title}`),
      '',
    ].join('\n'),
  );
}

export async function find(context: Context, { json, ...query }: JsonFlag & Query): ExitCode {
  const { found, faults } = await findPages(await TeamFolder.open(process.cwd()), query);
  print(context, { json }, found, found.map(metaText).join('\n') || 'Nothing matches.\n');
  context.stderr.write(faults.map((fault) => `seatmux: left out ${safeLine(fault)}\n`).join(''));
}

export async function meta(context: Context, path: string, flags: JsonFlag): ExitCode {
  const found = await metaOf(await TeamFolder.open(process.cwd()), process.cwd(), path);
  print(context, flags, found, metaText(found));
}

function metaText({ path, front_matter }: Meta): string {
  const lines = Object.entries(front_matter).map(
    ([key, value]) => `  ${safeLine(`${key}: ${[value].flat().join(', ')}`)}\n`,
  );
  return `${safeLine(path)}\n${lines.join('')}`;
}
