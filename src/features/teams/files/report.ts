import { createHash } from 'node:crypto';
import { flatValues, readFrontMatter, type FrontMatter } from './front-matter.ts';
import { linesOf } from './markdown.ts';
import { partLabelled, type PartLabel, type PartName } from './part-names.ts';
import { partOf, sectionsOf, textOf, type Part, type Section } from './parts.ts';
import { passagesIn, type Passage } from './passages.ts';
import type { Source } from './project-files.ts';

export interface Report {
  path: string;
  digest: string;
  frontMatter: Record<string, string>;
  /** A part that is empty is absent. */
  parts: Partial<Record<PartName, Part>>;
  /** All of the report's prose, including its summary and any text outside a part. */
  passages: Passage[];
  fault?: string;
}

export const textIn = ({ parts }: Report, name: PartName): string => parts[name]?.text.trim() ?? '';
export const itemsIn = ({ parts }: Report, name: PartName): string[] => parts[name]?.items ?? [];

// "- Preview: a.html" under Outputs is also an output. "- Not verified: x" is not also part of Verification.
const alsoOfOuterPart = new Set<PartName>(['result', 'impact', 'cause', 'trade_off', 'preview', 'entry_point']);
// Under these, "- Result: …" is the result of one check, and not of the report.
const withOwnResults = new Set<PartName>(['mistakes_check', 'probes', 'findings', 'blind_review', 'verification']);
/** The front matter keys whose values are not read as prose. */
const labelKeys = ['type', 'department', 'target', 'date', 'related_task', 'tags', 'status', 'verdict', 'decision'];

export const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

/** Throws if the report's front matter is invalid. */
export function parseReport(source: Source): Report {
  const front = readFrontMatter(source);
  const { parts, passages } = partsIn(front?.body ?? source.text);
  for (const [key, value] of Object.entries(front?.values ?? {})) {
    const name = partLabelled(key)?.part;
    const part = partOf(typeof value === 'string' ? value : value.map((item) => `- ${item}`).join('\n'));
    if (name && part.text) parts[name] ??= part;
  }
  return {
    path: source.path,
    digest: digestOf(source.text),
    frontMatter: front ? flatValues(front) : {},
    parts,
    passages: [...(front ? proseIn(front, linesOf(source.text)) : []), ...passages],
  };
}

/** A comment after a field is prose too: `status: done # but for the tests`. */
function proseIn(front: FrontMatter, lines: string[]): Passage[] {
  return Object.entries(front.values).flatMap(([key, value]) => {
    const part = key === 'summary' ? key : partLabelled(key)?.part;
    const comment = /\s#\s(.*)/.exec(lines[front.lineOf(key) - 1] ?? '')?.slice(1) ?? [];
    const texts = labelKeys.includes(key) ? [] : [value].flat().map((text) => (part ? text : `${key}: ${text}`));
    return [...texts, ...comment].map((text): Passage => ({ text, part, form: 'text', above: '' }));
  });
}

function partsIn(body: string): Pick<Report, 'parts' | 'passages'> {
  const lines = linesOf(body);
  const owners = new Array<Section<PartLabel> | undefined>(lines.length);
  const found: { section: Section<PartLabel>; rank: number; isShared: boolean }[] = [];
  for (const section of sectionsOf(body, partLabelled)) {
    const { form, from, to } = section;
    const { part, isGuess } = section.name;
    const outer = owners[from];
    const isInner = outer !== undefined && outer.form !== 'title' && (form === 'item' || outer.form === 'heading');
    if (isInner && (isGuess || (form === 'item' && part === 'result' && withOwnResults.has(outer.name.part)))) continue;
    const isShared =
      isInner &&
      (form === 'item' || outer.name.part === 'findings') &&
      alsoOfOuterPart.has(part) &&
      !(form !== 'item' && part === 'result');
    if (!isShared) owners.fill(section, from, to);
    found.push({ section, isShared, rank: form === 'title' ? 2 : Number(isShared) });
  }

  // A part that is given twice has both texts, so that no finding is lost.
  const parts: Report['parts'] = {};
  for (const rank of [0, 1, 2]) {
    const texts = new Map<PartName, string>();
    for (const { section, isShared } of found.filter((each) => each.rank === rank)) {
      const text = textOf(lines, section, (line) => owners[line] !== (isShared ? owners[section.from] : section));
      texts.set(section.name.part, `${texts.get(section.name.part) ?? ''}${text}\n`);
    }
    for (const [name, text] of texts) {
      const part = partOf(text);
      if (part.text) parts[name] ??= part;
    }
  }
  const passages = passagesIn(body, (line) => {
    const owner = owners[line];
    const isLabel = owner?.from === line && !owner.name.isGuess;
    return { part: owner?.form === 'title' ? undefined : owner?.name.part, rest: isLabel ? owner.rest : undefined };
  });
  return { parts, passages };
}
