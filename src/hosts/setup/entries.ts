// Adds seatmux's entries to a host's settings, and removes them. The hosts' own `mcp add` commands are not used: they
// reformat the whole file, and have no flags for timeouts, limits or approvals.
import { lstatSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { isTable, type Path } from '../files/format.ts';
import { HostFile } from '../files/host-file.ts';
import type { Need } from '../host.ts';
import type { Change, Difference, Plan } from './change.ts';
import type { Made } from './made.ts';

type Edit = (file: HostFile, need: Need, made: Made) => Omit<Difference, 'place'>[];

export const addEntries = (needs: Need[], made: Made): Plan => planned(needs, made, add);
export const removeEntries = (needs: Need[], made: Made): Plan => planned(needs.toReversed(), made, remove);

/** Says which setting keeps the host from using seatmux. It is the person's choice, so it is never changed. */
export function disabledBy(needs: Need[]): string | undefined {
  for (const { file, format, off } of needs) {
    if (!off) continue;
    const value = new HostFile(file, format).at(off.path);
    if (value === false || (Array.isArray(value) && off.rules?.some((rule) => value.includes(rule))))
      return `${file}: ${off.path.join('.')} turns seatmux off. Change that setting to use seatmux in this host.`;
  }
}

function planned(needs: Need[], made: Made, edit: Edit): Plan {
  const files = new Map<string, HostFile>();
  const differences = needs.flatMap((need) => {
    const file = files.get(need.file) ?? new HostFile(need.file, need.format);
    files.set(need.file, file);
    return edit(file, need, made).map((difference) => ({ ...difference, place: need.file }));
  });
  const changed = [...files.values()].filter(({ path }) => differences.some(({ place }) => place === path));
  return { changes: changed.map((file) => changeTo(file, made)), differences, notes: [] };
}

function changeTo(file: HostFile, made: Made): Change {
  const { path } = file;
  if (file.wasBlank) made.add(path, []);
  if (!isEmpty(file.at([])) || !made.take(path, [])) return { file: path, text: file.text };
  const isOurs = file.blankText === '' && made.take(path) && !lstatSync(path).isSymbolicLink();
  return { file: path, text: isOurs ? undefined : file.blankText };
}

const add: Edit = (file, { path, value, choices = [] }, made) => {
  const missing = path.findIndex((_, index) => file.at(path.slice(0, index + 1)) === undefined);
  if (missing < 0) return repair(file, path, value, choices);
  for (let depth = missing; depth < path.length; depth++) made.add(file.path, path.slice(0, depth + 1));
  const nested = path.slice(missing + 1).reduceRight((inner, key) => ({ [key]: inner }), written(value));
  file.set(path.slice(0, missing + 1), nested);
  return [{ kind: value instanceof Set ? 'setting' : 'entry', sign: '+', name: path.join('.'), value: written(value) }];
};

/** Updates an existing entry key by key, so that whatever the person added to it stays. */
function repair(file: HostFile, path: Path, wanted: unknown, choices: string[]): ReturnType<Edit> {
  const present = file.at(path);
  const [key, name] = [String(path.at(-1)), path.join('.')];
  if (present !== undefined && wanted instanceof Set) {
    const list: unknown[] = Array.isArray(present) ? present : [];
    const absent = [...(wanted as Set<string>)].filter((item) => !list.includes(item));
    const { length } = list;
    absent.forEach((item, index) => file.set([...path, length + index], item));
    return absent.length > 0 ? [{ kind: 'setting', sign: '+', name, value: absent }] : [];
  }
  if (present !== undefined && isTable(wanted))
    return Object.entries(wanted).flatMap(([inner, value]) => repair(file, [...path, inner], value, choices));
  const isEnough = typeof wanted === 'number' && typeof present === 'number' && present >= wanted;
  if (isEnough || isDeepStrictEqual(present, wanted) || (present !== undefined && choices.includes(key))) return [];
  file.set(path, written(wanted));
  const kind = ['command', 'args'].includes(key) ? 'command' : 'setting';
  return [{ kind, sign: present === undefined ? '+' : '~', name, value: written(wanted) }];
}

const remove: Edit = (file, { path, value }, made) => {
  const present = file.at(path);
  if (value instanceof Set) {
    const indexes = Array.isArray(present) ? present.flatMap((item: string, at) => (value.has(item) ? [at] : [])) : [];
    if (indexes.length === 0) return [];
    for (const index of indexes.reverse()) file.remove([...path, index]);
  } else {
    if (present === undefined) return [];
    file.remove(path);
  }
  for (let table = path; table.length > 0; table = table.slice(0, -1)) {
    if (made.take(file.path, table) && isEmpty(file.at(table))) file.remove(table);
  }
  return [{ kind: 'entry', sign: '-', name: path.join('.'), value: value instanceof Set ? [...value] : undefined }];
};

const isEmpty = (value: unknown): boolean => isDeepStrictEqual(value, {}) || isDeepStrictEqual(value, []);

const written = (value: unknown): unknown =>
  JSON.parse(
    JSON.stringify(value, (_, inner: unknown) => (inner instanceof Set ? [...(inner as Set<string>)] : inner)),
  );
