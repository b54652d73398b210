// The parts that a report must have, and what they have to show.
import type { Assignment, NodeRecord } from '../../../store/teams.ts';
import { pathsIn } from '../files/named-path.ts';
import type { PartName } from '../files/part-names.ts';
import { itemsIn, textIn, type Report } from '../files/report.ts';
import type { TeamFolder } from '../files/team-folder.ts';
import { builders, qualityAudits } from '../audits.ts';
import type { Words } from '../words.ts';
import { isNone } from './fields.ts';
import { isWithheld, plain } from './signs.ts';

export interface Setting {
  node: NodeRecord;
  turn: Assignment;
  folder: TeamFolder;
  words: Words;
}

const viewable = /\.(html?|png|jpe?g|gif|webp|svg|pdf|avif)$/i;
const layerNames = {
  engine: /engine|引擎/,
  service: /service|服务/,
  worker: /worker|后台任务/,
  interface: /interface|\bui\b|^browser|界面|^浏览器/,
  packaged: /packaged|打包/,
};
const anyLayer = Object.values(layerNames)
  .map(({ source }) => source)
  .join('|');
/**
 * Splits a line into claims about layers.
 * Names that are only listed together stay in one claim, as in "interface, worker: not tested".
 */
const betweenClaims = new RegExp(
  `(?:[;.。(]|(?<!(?:${anyLayer})(?: layer|层)?)[,、]|(?<=[✅❌]) )(?=[^,;.、。()]{0,24}(?:${anyLayer}))`,
);

/** The parts that an assignment's report is asked for. */
export function partsAsked({ marks, look_confirmed }: NodeRecord, { purpose, department }: Assignment): PartName[] {
  if (purpose === 'blind_review') return [];
  const when = (isSo: boolean, ...parts: PartName[]): PartName[] => (isSo ? parts : []);
  const builds = purpose === 'work' && builders.includes(department);
  const isAudit = purpose === 'audit';
  return [
    ...(['outputs', 'verification', 'not_verified', 'mistakes_check'] as const),
    ...when(purpose === 'design' && marks.includes('interface'), 'preview'),
    ...when(builds && marks.includes('runnable'), 'entry_point', 'watch', 'try'),
    ...when(builds && look_confirmed, 'departures'),
    ...when(isAudit, 'layers_verified', 'exit_reached', 'probes', 'layers_not_covered', 'blind_review', 'findings'),
    ...when(isAudit && look_confirmed && qualityAudits.includes(department), 'preview_compared'),
  ];
}

/** Whether a report is sent back for lacking this part. Any other missing part is only noted on the release card. */
function isEvidence(name: PartName, { node, turn }: Setting, hasFailed: boolean): boolean {
  if (turn.purpose === 'audit')
    return name === 'findings' || (!hasFailed && ['layers_verified', 'exit_reached', 'probes'].includes(name));
  if (name === 'outputs') return turn.purpose === 'work' && node.files.length === 0;
  return (name === 'verification' && turn.purpose === 'work') || name === 'preview' || name === 'entry_point';
}

/** `faults` has a line for each thing that the seat must add. `omitted` are the optional parts that are missing. */
export async function checkParts(
  report: Report,
  setting: Setting,
  hasFailed: boolean,
): Promise<{ faults: string[]; omitted: PartName[] }> {
  const { node, turn, folder, words } = setting;
  const { t, title } = words;
  const asked = partsAsked(node, turn);
  const isEmpty = (name: PartName): boolean =>
    name === 'verification' || name === 'probes' ? isNone(textIn(report, name)) : !textIn(report, name);
  const absent = asked.filter(isEmpty);
  const needed = absent.filter((name) => isEvidence(name, setting, hasFailed));
  const faults = needed.map((name) => t('{part} is missing.', { part: title(name) }));

  const unknown = turn.purpose === 'work' ? await unknownOutputs(report, setting) : [];
  if (unknown.length > 0)
    faults.push(t('These outputs are not in the project: {paths}', { paths: unknown.slice(0, 10).join(', ') }));
  if (asked.includes('preview') && !absent.includes('preview') && !(await previewIn(report, folder)))
    faults.push(t('Under Preview, name an HTML file or an image that exists, or a link. Text does not count.'));
  return { faults, omitted: absent.filter((name) => !needed.includes(name) && name !== 'outputs') };
}

/**
 * The outputs that the report claims but that do not exist.
 * Git is the record of what changed, so nothing else about the outputs is checked.
 */
async function unknownOutputs(report: Report, { node, folder }: Setting): Promise<string[]> {
  const items = itemsIn(report, 'outputs');
  const unknown: string[] = [];
  for (const item of items) {
    const [path] = pathsIn(item.slice(0, 1000));
    const isClaimed =
      path !== undefined &&
      /\.\w+$/.test(path) &&
      (path.includes('/') || plain(item).replace(/^\W+/, '').startsWith(plain(path)));
    const isDeleted = node.files.includes(path ?? '') && !/\b(new|add|creat)|新/i.test(item);
    if (isDeleted || /delet|remov|renam|moved|dropped|删|移除|改名|重命名/i.test(item)) continue;
    const isThere = (await folder.existing(item)) ?? (path && (await folder.existing(path)));
    if (!isThere && (isClaimed || node.files.length === 0)) unknown.push(path ?? item);
  }
  // With no change in git, one output that exists is enough.
  const isNothingMade = node.files.length === 0 && unknown.length === items.length;
  return isNothingMade ? unknown : unknown.filter((path) => pathsIn(path)[0] === path);
}

/** The report's preview: an existing HTML, image or PDF file, or a design tool's link. */
export async function previewIn(report: Report, folder: TeamFolder): Promise<string | undefined> {
  for (const item of itemsIn(report, 'preview')) {
    for (const named of [item, ...pathsIn(item.slice(0, 1000))]) {
      const path = await folder.existing(named);
      if (path && viewable.test(path)) return path;
    }
    const link = /https:\/\/[^\s<>()`\u3000-\u303f\uff00-\uffef]+/.exec(item)?.[0];
    if (link) return link;
  }
  return undefined;
}

const claimsIn = ({ passages }: Report, wanted: PartName): string[] =>
  passages.flatMap(({ part, text }) => (part === wanted ? plain(text).split(betweenClaims) : []));

/** The lines under Layers verified that mark the interface as not tested. */
export function untestedInterface({ passages }: Report): string[] {
  const marks = (claim: string): boolean => layerNames.interface.test(claim) && isWithheld(claim);
  return passages.flatMap(({ part, text }) =>
    part === 'layers_verified' && plain(text).split(betweenClaims).some(marks) ? text : [],
  );
}

/** The layers that an audit claims to have verified. */
export function layersOf(report: Report): string[] {
  const [verified, uncovered] = [claimsIn(report, 'layers_verified'), claimsIn(report, 'layers_not_covered')];
  return Object.entries(layerNames).flatMap(([layer, name]) => {
    const own = verified.filter((text) => name.test(text));
    const isLeftOut = new RegExp(String.raw`^\P{L}*(the )?(${name.source})( layer|层)? ?($|[^\p{L} ])`, 'u');
    return own.length > 0 && !own.some(isWithheld) && !uncovered.some((text) => isLeftOut.test(text)) ? layer : [];
  });
}
