import { existsSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { Refusal } from '../../../protocol/refusal.ts';
import { didYouMean } from '../../../text/nearest.ts';
import type { Language } from '../../../text/preamble.ts';
import { boardText, readBoardRows, type BoardRow } from './board.ts';
import {
  cellWords,
  checkNotLost,
  readDepartments,
  withCells,
  type Cells,
  type DepartmentRow,
  type Mode,
} from './department-table.ts';
import { catalogue, catalogueId, defaultGlobs } from './departments.ts';
import { editFile } from './edit-file.ts';
import { fault, type Warn } from './faults.ts';
import { readInbox, withDone, withEntry, type InboxEntry, type NewEntry } from './inbox.ts';
import { keepingLast } from './last-parse.ts';
import { collaboration, folderName, foundation, layouts } from './layout.ts';
import type { Limits } from './limits.ts';
import { isoWeek, withLogLine } from './log.ts';
import { endingOf } from './markdown.ts';
import { existingPath } from './named-path.ts';
import { ProjectFiles, type Source } from './project-files.ts';
import { questionIn } from './question-entry.ts';
import { reportsIn, writeReport } from './report-folder.ts';
import type { Report } from './report.ts';
import { readGlobs, type Globs } from './role-file.ts';
import { readSettings, type TeamSettings } from './team-settings.ts';

export type { BoardRow };

export interface Department extends DepartmentRow {
  /** How the department gets its work. A row with no mode uses the team's. */
  mode: Mode;
  /** `reports` is the folder that its reports go to, and `log` is this week's file. */
  paths: Record<'folder' | 'role' | 'onboarding' | 'handoff' | 'inbox' | 'reports' | 'log', string>;
}

type SharedName = 'collaboration' | 'readme' | 'table' | 'mistakes' | 'templates' | 'conclusions' | 'departments';

const rowsIn = keepingLast(readDepartments);

/** A team's files, which are read again on every call. Paths are relative to the root, and use "/". */
export class TeamFolder {
  readonly root: string;

  private constructor(
    readonly files: ProjectFiles,
    readonly language: Language,
    readonly paths: Record<SharedName | 'progress' | 'board', string>,
  ) {
    this.root = files.root;
  }

  /** Searches upwards from `folder`, as far as the top of its checkout. */
  static async open(folder: string): Promise<TeamFolder> {
    const files = new ProjectFiles(await rootAbove(folder));
    const named = await files.namesIn(collaboration);
    const language = (await files.exists(named(layouts.zh.table))) ? 'zh' : 'en';
    const layout = layouts[language];
    const departments = named(layout.departments);
    const team = new TeamFolder(files, language, {
      collaboration,
      readme: named(layout.readme),
      table: named(layout.table),
      mistakes: named(layout.mistakes),
      templates: named(layout.templates),
      conclusions: named(layout.conclusions),
      departments,
      progress: foundation.progress,
      board: `${departments}/${folderName(language, { id: 'lead', name: catalogue.get('lead')!.name.zh })}/${layout.board}`,
    });
    // A broken table is reported by the calls that need it.
    const lead = await team.lead().catch(() => undefined);
    if (lead) team.paths.board = `${lead.paths.folder}/${layout.board}`;
    return team;
  }

  async settings(): Promise<TeamSettings> {
    return readSettings(this.paths.readme, await this.files.read(this.paths.readme), await this.table());
  }

  /** Includes retired departments. */
  departments(): Promise<Department[]> {
    return this.departmentsWhere(() => true);
  }

  async activeDepartments(): Promise<Department[]> {
    return (await this.departments()).filter(({ isRetired }) => !isRetired);
  }

  /** Finds a department by id or name. Refuses a retired department. `lead` finds the lead, whatever its id. */
  async department(name: string): Promise<Department> {
    const rows = rowsIn(await this.table());
    const typed = name.normalize('NFKC').trim().toLowerCase();
    const found =
      rows.find((row) => row.id === typed || row.name.normalize('NFKC').toLowerCase() === typed) ??
      rows.find((row) => row.id === catalogueId(typed));
    if (found && !found.isRetired) return this.byId(found.id);
    if (typed === 'lead') return this.lead();
    const ids = rows.filter((row) => !row.isRetired).map((row) => row.id);
    throw new Refusal('not_found', found ? `${found.id} is retired.` : `This team has no department "${name}".`, {
      next: `${didYouMean(name, ids)}Its departments are ${ids.join(', ')}.`,
    });
  }

  async lead(): Promise<Department> {
    const [lead] = await this.departmentsWhere(({ layer, isRetired }) => layer === 'management' && !isRetired);
    if (lead) return lead;
    throw fault(this.paths.table, undefined, 'no department is in the management layer.', 'Put the row of lead back.');
  }

  async setCells(id: string, cells: Cells): Promise<void> {
    await editFile(this.files, this.paths.table, (source) => withCells(source, id, cells, this.language));
  }

  setSession(id: string, sessionId: string | undefined): Promise<void> {
    return this.setCells(id, { session: sessionId ?? cellWords[this.language].unset });
  }

  /** The globs in the department's role file, or else the catalogue's. */
  async globsOf({ id, paths }: Department, warn?: Warn): Promise<Globs> {
    const role = await this.files.read(paths.role);
    // If the department has other files, a missing role file is an error.
    // A department that was only typed into the table has no files yet, and uses the defaults.
    if (!role?.text.trim() && (await this.files.exists(paths.onboarding))) {
      const next = `Restore it, or write the default one with \`seatmux team init --add-roles ${id}\`.`;
      throw fault(paths.role, undefined, "it is missing or empty, so the department's write limits are unknown.", next);
    }
    const { may, mayNot } = role ? readGlobs(role, warn) : {};
    if (!may) warn?.(undefined, 'It has no "May write" list, so the defaults for {id} apply.', { id });
    const usual = defaultGlobs(id, this.language);
    // An absolute path copied from an editor begins with the project's root. Strip that prefix.
    const root = `${this.root.slice(1)}/`;
    const fromRoot = (glob: string): string => (glob.startsWith(root) && glob.slice(root.length)) || glob;
    return { may: (may ?? usual.may).map(fromRoot), mayNot: (mayNot ?? (may ? [] : usual.mayNot)).map(fromRoot) };
  }

  async limitsOf(id: string): Promise<Limits> {
    const own = await this.byId(id);
    const all = await this.departments();
    const { may, mayNot } = await this.globsOf(own);
    const { mistakes, conclusions, departments } = this.paths;
    const common = [`${own.paths.folder}/`, ...all.map(({ paths }) => paths.inbox), mistakes, `${conclusions}/`];
    const othersFolders = all
      .filter((other) => other.id !== id && !other.isRetired)
      .flatMap((other) => defaultGlobs(other.id, this.language).may.filter((glob) => glob.endsWith('/')));
    const reserved = [`${collaboration}/`, ...othersFolders];
    return { may: [...common, ...may], mayNot, common, reserved, role: own.paths.role, departments };
  }

  async addToInbox(id: string, entry: NewEntry): Promise<void> {
    await editFile(this.files, (await this.byId(id)).paths.inbox, (source) => withEntry(source, entry, this.language));
  }

  /** A department's question stays open, even if it names the node. */
  async closeEntries(id: string, node: string): Promise<void> {
    await editFile(this.files, (await this.byId(id)).paths.inbox, ({ text }) =>
      withDone(text, (entry) => entry.node === node.toLowerCase() && !questionIn(entry, id)?.isExplicit, this.language),
    );
  }

  async inbox(id: string, warn?: Warn): Promise<InboxEntry[]> {
    const source = await this.files.read((await this.byId(id)).paths.inbox);
    return readInbox(source?.text ?? '', warn);
  }

  async addToLog(id: string, text: string): Promise<void> {
    const { name, paths } = await this.byId(id);
    await editFile(this.files, paths.log, (source) => withLogLine(source, name, text, new Date()));
  }

  /** Newest first. A report with broken front matter is included, with a `fault`, if it mentions the node. */
  async reportsOn(id: string, node: string): Promise<Report[]> {
    const named = await this.files.namesIn((await this.byId(id)).paths.folder);
    const { reports, audits } = layouts[this.language];
    return reportsIn(this.files, [...new Set([named(reports), named(audits)])], node);
  }

  /** Never overwrites a report. Returns the new path. */
  async addReport(id: string, frontMatter: Record<string, string>, body: string): Promise<string> {
    return writeReport(this.files, (await this.byId(id)).paths.reports, frontMatter, body);
  }

  existing(named: string): Promise<string | undefined> {
    return existingPath(this.files, named);
  }

  async writeBoard(rows: BoardRow[]): Promise<void> {
    await editFile(this.files, this.paths.board, ({ text }) =>
      boardText(rows, this.language).replaceAll('\n', endingOf(text)),
    );
  }

  async readBoard(): Promise<BoardRow[]> {
    const source = await this.files.read(this.paths.board);
    return source?.text.trim() ? readBoardRows(source) : [];
  }

  async table(): Promise<Source> {
    const source = await this.files.read(this.paths.table);
    if (source) return source;
    const cause = `it has no department table (${layouts.en.table} or ${layouts.zh.table}).`;
    throw fault(collaboration, undefined, cause, 'Restore it, or move the folder away and run `seatmux team init`.');
  }

  private async byId(id: string): Promise<Department> {
    const [found] = await this.departmentsWhere((row) => row.id === id && !(id === 'lead' && row.isRetired));
    return found ?? this.department(id);
  }

  private async departmentsWhere(isWanted: (row: DepartmentRow) => boolean): Promise<Department[]> {
    const table = await this.table();
    const rows = rowsIn(table);
    for (const folder of await this.foldersWithout(rows)) checkNotLost(table, posix.basename(folder));
    return this.placed(rows.filter(isWanted), (await this.settings()).mode);
  }

  /** The department folders that belong to none of `rows`. */
  async foldersWithout(rows: DepartmentRow[]): Promise<string[]> {
    const { departments } = this.paths;
    const named = await this.files.namesIn(departments);
    const claimed = rows.map((row) => named(...this.folderNames(row)));
    const entries = await readdir(await this.files.locate(departments), { withFileTypes: true }).catch(() => []);
    return entries
      .flatMap((entry) => (entry.isDirectory() && !entry.name.startsWith('.') ? `${departments}/${entry.name}` : []))
      .filter((folder) => !claimed.includes(folder));
  }

  /** A department that was renamed in the table keeps its folder. */
  private folderNames(row: DepartmentRow): [string, ...string[]] {
    return [folderName(this.language, row), catalogue.get(row.id)?.name.zh ?? row.name, row.id];
  }

  /** Gives each row its paths, and `mode` if it has none of its own. */
  async placed(rows: DepartmentRow[], mode: Mode): Promise<Department[]> {
    const folderNamed = await this.files.namesIn(this.paths.departments);
    const layout = layouts[this.language];
    return Promise.all(
      rows.map(async (row) => {
        const folder = folderNamed(...this.folderNames(row));
        const named = await this.files.namesIn(folder);
        const paths = {
          folder,
          role: named(layout.role),
          onboarding: named(layout.onboarding),
          handoff: named(layout.handoff),
          inbox: named(layout.inbox),
          reports: named(row.layer === 'audit' ? layout.audits : layout.reports),
          log: `${named(layout.logs)}/${isoWeek(new Date())}.md`,
        };
        return { ...row, mode: row.mode ?? mode, paths };
      }),
    );
  }
}

async function rootAbove(folder: string): Promise<string> {
  for (let root = await realpath(folder).catch(() => undefined); root !== undefined; root = dirname(root)) {
    if (existsSync(join(root, collaboration))) return root;
    if (existsSync(join(root, '.git')) || root === dirname(root)) break;
  }
  throw new Refusal('not_found', `There is no team in ${folder}: it has no ${collaboration}/.`, {
    next: 'Set one up with `seatmux team init`.',
  });
}
