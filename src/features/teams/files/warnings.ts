// Warnings about lines in a team's files that seatmux does not enforce.
import { troubleOf } from '../../../protocol/refusal.ts';
import { safeLine } from '../../../text/safe-text.ts';
import { translator, type Translate } from '../../../text/words.ts';
import { planAdoption, type Need } from './adoption/plan.ts';
import { proseLimitsIn } from './adoption/rewrites.ts';
import { modeOf, readDepartments, rowsById } from './department-table.ts';
import type { Warn } from './faults.ts';
import { pathsIn } from './glob-line.ts';
import { mayWrite } from './limits.ts';
import type { Department, TeamFolder } from './team-folder.ts';
import { statedIn } from './team-settings.ts';

const warningsShown = 12;
const warningCharacters = 400;

/** `faults` reports the role files and inboxes that cannot be read. Throws if the table or the settings are invalid. */
export async function warningsOn(team: TeamFolder): Promise<{ warnings: string[]; faults: string[] }> {
  const t = translator(team.language);
  const departments = await team.activeDepartments();
  const faults = new Set<string>();
  const keep = (error: unknown): undefined => void faults.add(troubleOf(error));
  const changes = (await planAdoption(team).catch(keep))?.changes ?? [];
  const needs = [...new Set(changes.map(({ need }) => need))];
  const warnings = needs.flatMap((need) => unadopted(need, t) ?? []);

  const table = await team.table();
  const warn = warnerOf(table.path, t, warnings);
  for (const folder of await team.foldersWithout(readDepartments(table, warn)))
    warn(undefined, '{folder} has no row here, so it is not in the team. Add its row, as retired if it has ended.', {
      folder,
    });
  const { session_mode: stated } = statedIn(table);
  if (stated && !needs.includes('settings') && modeOf(stated.value) !== (await team.settings()).mode)
    warn(stated.line, 'This mode is ignored. Set session_mode in the README.');

  const rows = rowsById(table);
  for (const department of departments) {
    const { id, paths } = department;
    await team.inbox(id, warnerOf(paths.inbox, t, warnings)).catch(keep);
    if (changes.some(({ path, need }) => path === paths.role && need === 'limits')) continue;
    const row = rows.get(id);
    await checkBans(team, department, row?.cells.mayNot ?? '', {
      role: warnerOf(paths.role, t, warnings),
      row: (_, ...text) => warn(row && row.line + 1, ...text),
    }).catch(keep);
  }
  const more = warnings.length - warningsShown;
  if (more > 0) warnings.splice(warningsShown, more, t('More warnings about these files: {count}.', { count: more }));
  return { warnings, faults: [...faults] };
}

/** Warns of bans that have no effect: those stated only in the table or in prose, and bare words that name no file. */
async function checkBans(
  team: TeamFolder,
  department: Department,
  cell: string,
  warn: Record<'role' | 'row', Warn>,
): Promise<void> {
  const { role } = department.paths;
  const { may, mayNot } = await team.globsOf(department, warn.role);
  for (const word of mayNot.filter((glob) => !/[/.*?{[]/.test(glob))) {
    if (await team.files.exists(word).catch(() => true)) continue;
    warn.role(undefined, 'The ban "{word}" names nothing in the project. End a folder with "/".', { word });
  }
  const prose = proseLimitsIn((await team.files.read(role))?.text ?? '').mayNot ?? '';
  for (const [text, warnOf] of [
    [cell, warn.row],
    [prose, warn.role],
  ] as const) {
    const unlisted = pathsIn(text).filter((path) => !mayNot.includes(path) && !may.includes(path));
    const limits = unlisted.length > 0 ? await team.limitsOf(department.id) : undefined;
    const path = unlisted.find((each) => limits && mayWrite(limits, each));
    if (path)
      warnOf(undefined, 'The ban on {path} holds only if {role} lists it under "May not write".', { path, role });
  }
}

/** Adds each warning about the file at `path` to `warnings`. */
export function warnerOf(path: string, t: Translate, warnings: string[]): Warn {
  return (line, phrase, values) => {
    const text = t(phrase, values);
    const placed = line === undefined ? `${path}: ${text}` : t('{path}, line {line}: {text}', { path, line, text });
    warnings.push(safeLine(placed.slice(0, warningCharacters)));
  };
}

function unadopted(need: Need, t: Translate): string | undefined {
  switch (need) {
    case 'forms':
      return t("This folder's forms do not produce the report files that seatmux reads. Run `seatmux team adopt`.");
    case 'rules':
      return t('Some rules or onboarding pages are missing, or contradict those forms. Run `seatmux team adopt`.');
    case 'limits':
      return t("Write limits in prose are not checked: each role's defaults apply. Run `seatmux team adopt`.");
    case 'mode':
      return t('No session mode is set, so the team is manual and no write is checked. Run `seatmux team adopt`.');
    case 'settings':
      return undefined;
  }
}
