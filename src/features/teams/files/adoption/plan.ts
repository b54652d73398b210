// Plans `team adopt`: the changes that a team folder needs before seatmux can run it. Nothing here writes.
import { posix } from 'node:path';
import { Refusal } from '../../../../protocol/refusal.ts';
import { translator } from '../../../../text/words.ts';
import { globList, readDepartments, rowsById, withCells, type Cells, type Mode } from '../department-table.ts';
import { catalogue, defaultGlobs, type CatalogueEntry } from '../departments.ts';
import { collaboration, foundation, layouts } from '../layout.ts';
import { linesOf, withBlock } from '../markdown.ts';
import { pages } from '../pages.ts';
import type { Source } from '../project-files.ts';
import { globSections, readGlobs, withGlobs } from '../role-file.ts';
import type { Department, TeamFolder } from '../team-folder.ts';
import { blindReviewCount, isFromAgentTeam, settingsText, statedIn, statedMode } from '../team-settings.ts';
import { turnLimits, type TurnedLimits } from './prose-limits.ts';
import { contradicts, proseLimitsIn, withoutOldForms, withoutOldRules } from './rewrites.ts';

/** Why a file changes. `settings` moves the session mode into the README. `mode` means that no file states a mode. */
export type Need = 'forms' | 'rules' | 'limits' | 'settings' | 'mode';

export interface FileChange {
  path: string;
  need: Need;
  /** Undefined when there is no such file. */
  before?: string;
  after: string;
}

export interface Adoption {
  /** Undefined when the folder states no mode and the caller gave none. */
  mode?: Mode;
  /** In the order of writing. */
  changes: FileChange[];
  limits: (TurnedLimits & { department: string })[];
  /** The departments whose own row says `manual`. */
  manual: string[];
}

/** The folder that holds a backup of each changed file. */
export const originals = `${collaboration}/before-adopt`;

export function planAdoption(team: TeamFolder, mode?: Mode): Promise<Adoption> {
  return new Planner(team).plan(mode);
}

class Planner {
  private readonly changes: FileChange[] = [];
  private readonly limits: Adoption['limits'] = [];
  /**
   * True for a folder made by agent-team, in which every page of rules is replaced.
   * In any other folder, only the pages that contain agent-team's rules are replaced.
   */
  private isForeign = false;

  constructor(private readonly team: TeamFolder) {}

  async plan(given?: Mode): Promise<Adoption> {
    const { team } = this;
    const { files, paths, language } = team;
    const [page, layout, named] = [pages[language], layouts[language], await files.namesIn(collaboration)];
    const [readme, table] = [await files.read(paths.readme), await team.table()];
    const isSet = statedIn(readme).session_mode !== undefined;
    const mode = isSet || !given ? statedMode(readme, table) : given;
    if (given && given !== mode) {
      const next = 'Change session_mode there, or leave --session-mode out.';
      throw new Refusal('invalid_argument', `${paths.readme} sets the session mode already.`, { next });
    }
    this.isForeign = isFromAgentTeam(readme, table);

    await this.replace(paths.templates, 'forms', page.templates, { isNeeded: true });
    await this.replace(named(layout.startup), 'rules', page.startup);
    await this.replace(named(layout.readingRules), 'rules', page.readingRules);
    await this.edit(foundation.guide, 'rules', (source) => {
      const text = withoutOldRules(source.text);
      return text === source.text || text.includes(page.guide) ? text : withBlock({ ...source, text }, page.guide);
    });

    const rows = readDepartments(table);
    const cells = rowsById(table);
    for (const department of await team.placed(rows, mode ?? 'manual'))
      if (!department.isRetired) await this.department(department, cells.get(department.id)?.cells ?? {});

    // Write the settings after the pages, so that after an interrupted run the folder is still detected as
    // agent-team's.
    const keepsRules = readme && !this.isForeign && !contradicts(readme.text);
    if (!isSet || !keepsRules) {
      const settings = settingsText({ mode: mode ?? 'manual', blindReviewAfter: blindReviewCount(readme) });
      const need = !mode ? 'mode' : keepsRules || !contradicts(readme?.text ?? '') ? 'settings' : 'rules';
      this.add(paths.readme, need, readme?.text, settings + (keepsRules ? readme.text : page.readme(profileIn(table))));
    }
    await this.edit(paths.table, 'rules', (source) => this.tableText(source, !isSet));
    const manual = rows.flatMap((row) => (mode === 'auto' && row.mode === 'manual' && !row.isRetired ? row.id : []));
    return { mode, changes: this.changes, limits: this.limits, manual };
  }

  private async department(department: Department, cells: Cells): Promise<void> {
    const { files, language } = this.team;
    const { paths } = department;
    const [page, layout] = [pages[language], layouts[language]];
    const entry = entryOf(department);
    await this.role(department, cells);
    await this.replace(paths.onboarding, 'rules', page.onboarding(entry, paths.folder), { isNeeded: this.isForeign });
    await this.edit(paths.inbox, 'forms', ({ text }) => withoutOldForms(text, this.isForeign));
    for (const [path, text] of [
      [paths.handoff, page.handoff(department.name)],
      [paths.inbox, page.inbox(department.name)],
    ] as const)
      if (this.isForeign && !(await files.exists(path))) this.add(path, 'rules', undefined, text);

    const named = await files.namesIn(paths.folder);
    const t = translator(language);
    const pointer = t('Reports go here, one in each file. The forms are in {path}.', {
      path: `\`${this.team.paths.templates}\``,
    });
    for (const folder of new Set([named(layout.reports), named(layout.audits)])) {
      const path = (await files.namesIn(folder))(layout.readme);
      await this.replace(path, 'forms', `# ${posix.basename(folder)}\n\n${pointer}\n`);
    }
  }

  private async role(department: Department, cells: Cells): Promise<void> {
    const { files, language } = this.team;
    const { id, paths } = department;
    const source = await files.read(paths.role);
    if (!source && !this.isForeign) return;
    const prose = proseLimitsIn(source?.text ?? '');
    const listed = source ? readGlobs(source) : {};
    const text = withoutOldRules(source?.text ?? '');
    const isInProse = this.isForeign || Object.keys(prose).length > 0;
    if (!isInProse || (listed.may && listed.mayNot)) return this.add(paths.role, 'rules', source?.text, text);

    const { may = cells.may ?? '', mayNot = cells.mayNot ?? '' } = prose;
    const turned = turnLimits({ may, mayNot }, defaultGlobs(id, language));
    const globs = { ...turned.globs, ...listed };
    this.limits.push({ ...turned, globs, department: id });
    const after = source
      ? withGlobs({ path: paths.role, text }, globs, language)
      : pages[language].role(entryOf(department), globSections(globs, language));
    this.add(paths.role, 'limits', source?.text, after);
  }

  private tableText({ path, text }: Source, movesMode: boolean): string {
    const { session_mode: stated } = movesMode ? statedIn({ path, text }) : {};
    const kept = linesOf(text).filter((_, at) => at + 1 !== stated?.line);
    return this.limits.reduce(
      (table, { department, globs: { may, mayNot } }) =>
        withCells(
          { path, text: table },
          department,
          { may: globList(may), mayNot: globList(mayNot) },
          this.team.language,
        ),
      withoutOldRules(kept.join('')),
    );
  }

  /** Replaces a page that has agent-team's rules. With `isNeeded`, also writes the page if it is missing. */
  private async replace(path: string, need: Need, text: string, { isNeeded = false } = {}): Promise<void> {
    const source = await this.team.files.read(path);
    if (source ? this.isForeign || contradicts(source.text) : isNeeded) this.add(path, need, source?.text, text);
  }

  private async edit(path: string, need: Need, rewrite: (source: Source) => string): Promise<void> {
    const source = await this.team.files.read(path);
    if (source) this.add(path, need, source.text, rewrite(source));
  }

  private add(path: string, need: Need, before: string | undefined, after: string): void {
    if (after !== before) this.changes.push({ path, need, before, after });
  }
}

const profileIn = ({ text }: Source): string => /^- 项目类型[:\uff1a](.*)/m.exec(text)?.[1]?.trim() ?? '';

/** A role that the catalogue lacks, such as agent-team's `ai`, is described by its row. */
function entryOf({ id, layer, name, job }: Department): CatalogueEntry {
  const both = (text: string): CatalogueEntry['name'] => ({ en: text, zh: text });
  const usual = catalogue.get(id) ?? { id, job: both(job), notJob: both('-'), outputs: both('-'), may: [] };
  return { ...usual, layer, name: both(name) };
}
