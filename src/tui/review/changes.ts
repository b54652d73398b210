// A unified diff, as the files and lines that the review walks through.
import { parsePatch, type StructuredPatch } from 'diff';
import { t } from '../../text/words.ts';

export interface FileChange {
  path: string;
  /** Added, deleted, renamed or modified. */
  mark: 'A' | 'D' | 'R' | 'M';
  added: number;
  removed: number;
  /** Its range in `Changes.lines`: the heading is at `first`, and `end` is exclusive. */
  first: number;
  end: number;
}

export interface Line {
  /** A `note` and a `warning` are written by the room. A `gap` separates two hunks. */
  kind: '+' | '-' | ' ' | 'file' | 'gap' | 'note' | 'warning';
  text: string;
  file?: FileChange;
  /** The line number: in the old file for a removed line, and otherwise in the new file. */
  number?: number;
  /** For an unchanged line: its number in the old file. */
  was?: number;
  /** For a line of code: the hunk that it is coloured with, and its index there. */
  hunk?: string[];
  inHunk?: number;
}

export interface Changes {
  files: FileChange[];
  lines: Line[];
  /** The width of the line numbers. */
  digits: number;
  /** The lines are in the order of `sideBySide`. */
  hasSides?: boolean;
}

export const isChange = (line: Line | undefined): boolean => line?.kind === '+' || line?.kind === '-';

/** Parses a diff. The `opening` lines go before the first file. */
export function changesOf(diff: string, opening: Line[]): Changes {
  const changes: Changes = { files: [], lines: [...opening], digits: 0 };
  for (const text of diff.split(/(?<=\n)(?=diff --git )/)) {
    const patch = patchOf(text);
    if (patch?.newFileName !== undefined) addFile(changes, patch);
  }
  const highest = changes.lines.reduce((most, { number = 0, was = 0 }) => Math.max(most, number, was), 10);
  return { ...changes, digits: String(highest).length };
}

/**
 * Reorders the lines so that each removed line directly precedes the added line beside it. The cursor follows this
 * order.
 */
export function sideBySide(changes: Changes): Changes {
  const { lines: all } = changes;
  const lines: Line[] = [];
  for (let start = 0; start < all.length;) {
    let middle = start;
    while (all[middle]?.kind === '-') middle++;
    let end = middle;
    while (all[end]?.kind === '+') end++;
    if (end === start) lines.push(all[end++]!);
    else {
      for (let row = 0; row < Math.max(middle - start, end - middle); row++) {
        if (start + row < middle) lines.push(all[start + row]!);
        if (middle + row < end) lines.push(all[middle + row]!);
      }
    }
    start = end;
  }
  return { ...changes, lines, hasSides: true };
}

/** The first and the last of the lines that share a row with this one. */
export function rowMates({ lines, hasSides }: Changes, line: number): [first: number, last: number] {
  const startsPair = (index: number): boolean =>
    hasSides === true && lines[index]?.kind === '-' && lines[index + 1]?.kind === '+';
  return [startsPair(line - 1) ? line - 1 : line, startsPair(line) ? line + 1 : line];
}

/** Parses one file's patch. If the diff was truncated, its last file does not parse, and gets only its heading. */
function patchOf(text: string): (StructuredPatch & { isCut?: boolean }) | undefined {
  try {
    return parsePatch(withQuotedNames(text))[0];
  } catch {
    const [heading] = parsePatch(/^diff --git .*/.exec(text)?.[0] ?? '');
    return heading && { ...heading, isCut: true };
  }
}

/** The library trims a file name that git has not quoted, and a name can end in a space. */
function withQuotedNames(text: string): string {
  return text.replace(/^((?:[^@\n][^\n]*\n){1,9}?)--- ([^\t\n]+)\t?\n\+\+\+ ([^\t\n]+)\t?\n/, (_, above, ...names) => {
    const [before, after] = (names.slice(0, 2) as string[]).map((name) =>
      /\s/.test(name.slice(-1)) ? `"${name}"` : name,
    );
    return `${above}--- ${before}\n+++ ${after}\n`;
  });
}

function addFile({ files, lines }: Changes, patch: StructuredPatch & { isCut?: boolean }): void {
  const { isCreate, isDelete, isRename, oldMode, newMode, hunks } = patch;
  const [before = '', after = ''] = [patch.oldFileName, patch.newFileName].map((name) => name?.slice('a/'.length));
  const mark = isCreate ? 'A' : isDelete ? 'D' : isRename ? 'R' : 'M';
  const file: FileChange = { path: isDelete ? before : after, mark, added: 0, removed: 0, first: lines.length, end: 0 };
  const note = (text: string): void => void lines.push({ kind: 'note', text, file });
  lines.push({ kind: 'file', text: '', file });
  if (isRename) note(t('Renamed from {path}.', { path: before }));
  if (oldMode && newMode) note(t('Its mode went from {before} to {after}.', { before: oldMode, after: newMode }));
  if (newMode === '120000') note(t('A symbolic link.'));
  if (patch.isBinary) note(t('A binary file.'));
  if (patch.isCut) note(t('Not shown: the diff is over its size limit.'));

  // Show carriage returns only if some lines have one and others do not.
  const isCrlf = hunks.every((hunk) =>
    hunk.lines.every((line, index) => line.endsWith('\r') || line[0] === '\\' || hunk.lines[index + 1]?.[0] === '\\'),
  );
  for (const hunk of hunks) {
    if (hunk !== hunks[0]) lines.push({ kind: 'gap', text: '', file });
    let [was, is] = [hunk.oldStart, hunk.newStart];
    const own = isCrlf ? hunk.lines.map((line) => line.replace(/\r$/, '')) : hunk.lines;
    for (const [inHunk, line] of own.entries()) {
      const kind = line[0];
      const text = line.slice(1);
      if (kind === '\\') note(t('No line feed at the end.'));
      else if (kind === '-') lines.push({ kind, text, file, number: was, hunk: own, inHunk });
      else if (kind === '+') lines.push({ kind, text, file, number: is, hunk: own, inHunk });
      else lines.push({ kind: ' ', text, file, number: is, was, hunk: own, inHunk });
      if (kind === '-' || kind === ' ') was++;
      if (kind === '+' || kind === ' ') is++;
      if (kind === '+') file.added++;
      if (kind === '-') file.removed++;
    }
  }
  file.end = lines.length;
  files.push(file);
}
