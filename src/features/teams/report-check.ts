// What a report must contain, and how to read an audit's result.
import type { NodeRecord, Assignment } from '../../store/teams.ts';
import type { PartName, Report } from './files/report.ts';
import type { TeamFolder } from './files/team-folder.ts';
import type { Words } from './words.ts';

/** The departments that build the feature itself. */
export const builders = ['dev', 'do', 'auto'];
/** The audits that count as the test. Security and finance are additional. */
export const qualityAudits = ['test', 'review'];

const nothing = /^[\s\p{P}]*(none|no|nil|n\/a|0|false|无|没有|否)?( ?(findings?|issues?|found|问题))*[\s\p{P}]*$/iu;
const viewable = /\.(html?|png|jpe?g|gif|webp|svg|pdf|avif)$/i;
const layerNames = {
  engine: /engine|引擎/i,
  service: /service|服务/i,
  worker: /worker|后台任务/i,
  interface: /interface|\bui\b|界面/i,
  packaged: /packaged|打包/i,
};

export const isNothing = (text = ''): boolean => nothing.test(text.slice(0, 200));
export const textOf = ({ parts }: Report, name: PartName): string => parts[name]?.text.trim() ?? '';
export const itemsOf = ({ parts }: Report, name: PartName): string[] => parts[name]?.items ?? [];

export function layersOf(report: Report): string[] {
  const text = textOf(report, 'layers_verified');
  return Object.entries(layerNames).flatMap(([layer, pattern]) => (pattern.test(text) ? layer : []));
}

export interface Finding {
  text: string;
  grade?: number;
}

/** A line such as "P0–P2: none" is not a finding. */
export function findingsIn(lines: string[]): Finding[] {
  return lines.flatMap((text) => {
    const grade = /\bP([0-3])\b/i.exec(text)?.[1];
    const rest = text.replace(/\bP[0-3]\b|\b(or|to|and)\b|[|~]/gi, '').replace(/\s+/g, ' ');
    return isNothing(rest) ? [] : { text: text.trim(), grade: grade === undefined ? undefined : Number(grade) };
  });
}

/** The items under Findings, plus any other line there that begins with a grade. */
export function findingsOf(report: Report): Finding[] {
  const items = itemsOf(report, 'findings');
  const isListed = (line: string): boolean => /^\s*([-*+]|\d+[.)])\s/.test(line) || items.includes(line.trim());
  return findingsIn([...items, ...gradedLines(textOf(report, 'findings')).filter((line) => !isListed(line))]);
}

export const gradedLines = (text: string): string[] =>
  text.split('\n').filter((line) => /^[\W\d_]*P[0-3]\b/i.test(line));

export const blocksRelease = ({ grade = 3 }: Finding): boolean => grade <= 2;

export function resultOf(report: Report): 'pass' | 'fail' | undefined {
  const text = textOf(report, 'result').replace(/^[\s\p{P}]+/u, '');
  if (/^(fail|not pass|不通过|未通过|失败)/i.test(text)) return 'fail';
  return /^(pass|通过)/i.test(text) ? 'pass' : undefined;
}

export function hasFailed(report: Report): boolean {
  return resultOf(report) === 'fail' || findingsOf(report).some(blocksRelease);
}

/** A file that can be looked at, or a design tool's link. */
export async function previewIn(report: Report, folder: TeamFolder): Promise<string | undefined> {
  for (const item of itemsOf(report, 'preview')) {
    const path = await folder.existing(item);
    const found = path && viewable.test(path) ? path : /https:\/\/[^\s<>()`]+/.exec(item)?.[0];
    if (found) return found;
  }
  return undefined;
}

export function partsNeeded({ marks, look_confirmed }: NodeRecord, { purpose, department }: Assignment): PartName[] {
  if (purpose === 'blind_review') return ['findings'];
  const when = (isSo: boolean, ...parts: PartName[]): PartName[] => (isSo ? parts : []);
  const builds = purpose === 'work' && builders.includes(department);
  return [
    ...(['outputs', 'verification', 'not_verified', 'log_receipt', 'mistakes_check'] as const),
    ...when(purpose === 'design' && marks.includes('interface'), 'preview'),
    ...when(builds && marks.includes('runnable'), 'entry_point', 'watch', 'try'),
    ...when(builds && look_confirmed, 'departures'),
    ...when(
      purpose === 'audit',
      'result',
      'layers_verified',
      'exit_reached',
      'probes',
      'layers_not_covered',
      'blind_review',
      'findings',
    ),
    ...when(purpose === 'audit' && look_confirmed && qualityAudits.includes(department), 'preview_compared'),
  ];
}

interface Reading {
  node: NodeRecord;
  turn: Assignment;
  folder: TeamFolder;
  words: Words;
}

/** One line for each thing that is missing or wrong. */
export async function faultsIn(
  report: Report,
  { node, turn, folder, words: { t, title } }: Reading,
): Promise<string[]> {
  if (report.fault) return [report.fault];
  const isFailure = turn.purpose === 'audit' && hasFailed(report);
  const needed: PartName[] = [
    ...partsNeeded(node, turn),
    ...(isFailure ? (['impact', 'cause', 'trade_off'] as const) : []),
  ];
  const faults = needed
    .filter((name) => !textOf(report, name))
    .map((name) => t('{part} is missing.', { part: title(name) }));
  const check = async (
    name: PartName,
    fault: (items: string[]) => Promise<string | false> | string | false,
  ): Promise<void> => {
    const found = needed.includes(name) && textOf(report, name) && (await fault(itemsOf(report, name)));
    if (found) faults.push(`${title(name)}: ${found}`);
  };
  const counted = (least: number, most: number) => (items: string[]) =>
    (items.length < least || items.length > most) && t('give {least} to {most}.', { least, most });

  await check('outputs', async (items) => {
    const found = await Promise.all(items.map(async (item) => (await folder.existing(item)) !== undefined));
    const absent = items.filter((item, index) => !found[index] && !(turn.purpose !== 'work' && isNothing(item)));
    return absent.length > 0 && t('these are not in the project: {paths}', { paths: absent.slice(0, 10).join(', ') });
  });
  await check('log_receipt', async () =>
    (await folder.logHas(turn.department, textOf(report, 'log_receipt'))) ? false : t('it is not in your log.'),
  );
  await check('preview', async () =>
    (await previewIn(report, folder))
      ? false
      : t('name an HTML file or an image that exists, or a link. Text does not count.'),
  );
  await check('watch', counted(1, 2));
  await check('try', counted(2, 4));
  await check('result', () => !resultOf(report) && t('say pass or fail.'));
  await check(
    'probes',
    (items) => items.length < node.failure_paths.length && t('give one of your own for each failure path.'),
  );
  await check(
    'findings',
    (items) => findingsIn(items).some(({ grade }) => grade === undefined) && t('grade each P0 to P3.'),
  );

  const isQuality = qualityAudits.includes(turn.department) && !isFailure;
  await check('layers_verified', () => {
    const layers = layersOf(report);
    if (layers.length === 0) return t('name some of engine, service, worker, interface and packaged.');
    const isLow = !layers.includes('interface') && !layers.includes('packaged');
    const isSeen = node.marks.includes('interface');
    return isQuality && isSeen && isLow && t('work that users see cannot pass on lower layers alone.');
  });
  await check(
    'exit_reached',
    () => isQuality && isNothing(textOf(report, 'exit_reached')) && t('it cannot pass without reaching the exit.'),
  );
  return faults;
}
