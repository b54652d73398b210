import { resolve } from 'node:path';
import { applyAdoption } from '../../../features/teams/files/adoption/apply.ts';
import { originals, planAdoption, type Adoption, type Need } from '../../../features/teams/files/adoption/plan.ts';
import type { Mode } from '../../../features/teams/files/department-table.ts';
import { TeamFolder } from '../../../features/teams/files/team-folder.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import { safeLine } from '../../../text/safe-text.ts';
import { translator, type Phrase, type Translate } from '../../../text/words.ts';
import { checkOutsideSeat, isPerson } from '../../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../../context.ts';
import { Interview, modeIn, yesOrNo } from './interview.ts';
import { words } from './words.ts';

interface AdoptFlags extends JsonFlag {
  yes?: boolean;
  dryRun?: boolean;
  sessionMode?: Mode;
}

const reasons: Record<Exclude<Need, 'mode'>, Phrase> = {
  forms: "Forms. A report goes to a file with front matter in the department's reports folder:",
  rules: 'Rules and onboarding. What contradicts the forms is taken out:',
  limits: 'Write limits. Globs are added below the prose:',
  settings: 'Settings:',
};

export async function adopt(context: Context, dir: string | undefined, flags: AdoptFlags): ExitCode {
  const { json, yes, dryRun } = flags;
  await checkOutsideSeat(context);
  const team = await TeamFolder.open(resolve(dir ?? '.'));
  const [t, say] = [translator(team.language), words[team.language]];
  const print = (lines: string[]): void => {
    if (!json) context.stdout.write(lines.map((line) => `${/^ */.exec(line)![0]}${safeLine(line).trim()}\n`).join(''));
  };
  const interview = isPerson() && !yes && !dryRun && !json ? new Interview(context, say.again) : undefined;
  try {
    let plan = await planAdoption(team, flags.sessionMode);
    if (!plan.mode && interview) plan = await planAdoption(team, await interview.ask(say.mode, modeIn));
    print(plan.changes.length > 0 ? planLines(plan, t) : [t('Nothing needs to change.')]);
    const isWanted = plan.changes.length > 0 && !dryRun;
    if (isWanted) checkDecided(plan, yes === true || interview !== undefined);
    if (isWanted && interview && !(await interview.ask(t('Make these changes? (y/n)'), yesOrNo)))
      return print([say.declined]);

    const kept = isWanted ? await applyAdoption(team.files, plan.changes) : [];
    if (isWanted) print(['', say.wrote(plan.changes.length, team.root)]);
    if (!json) return;
    const { mode: session_mode, limits, manual } = plan;
    const changes = plan.changes.map(({ path, need }) => ({ path, need }));
    const written = isWanted ? changes.map(({ path }) => path) : [];
    context.stdout.write(
      `${JSON.stringify({ root: team.root, session_mode, changes, limits, manual, written, kept })}\n`,
    );
  } finally {
    interview?.close();
  }
}

function checkDecided({ mode }: Adoption, isConfirmed: boolean): void {
  if (!mode) {
    throw new Refusal('invalid_argument', 'Nothing was written: the folder states no session mode.', {
      next: 'Pass --session-mode auto (seatmux opens the seats) or manual (the person opens the windows).',
    });
  }
  if (isConfirmed) return;
  throw new Refusal('invalid_argument', 'Nothing was written: the changes are not confirmed.', {
    next: 'Pass --yes to make them, or --dry-run only to see them.',
  });
}

function planLines({ mode, changes, limits, manual }: Adoption, t: Translate): string[] {
  const listed = (globs: string[]): string => globs.join(', ') || '-';
  const files = Object.entries(reasons).flatMap(([reason, title]) => {
    const paths = changes
      .filter(({ need }) => (need === 'mode' ? 'settings' : need) === reason)
      .map(({ path, before }) => `  ${before === undefined ? t('{path} (a new file)', { path }) : path}`);
    return paths.length > 0 ? [t(title), ...paths, ''] : [];
  });
  const globs = limits.flatMap(({ department, globs: { may, mayNot }, assumed, unturned }) => [
    department,
    `  ${t('May write: {globs}', { globs: listed(may) })}`,
    `  ${t('May not write: {globs}', { globs: listed(mayNot) })}`,
    ...(assumed.length > 0 ? [`  ${t("From the role's defaults: {globs}", { globs: listed(assumed) })}`] : []),
    ...unturned.map((text) => `  ${t('No glob can say this, so it is not checked: {text}', { text })}`),
    '',
  ]);
  const departments = manual.join(', ');
  return [
    ...files,
    ...globs,
    mode ? t('The session mode is {mode}.', { mode }) : t('The folder states no session mode. Pass --session-mode.'),
    ...(departments
      ? [t('These stay manual by their own rows, so their writes are not checked: {departments}.', { departments })]
      : []),
    t('The earlier text of each file is kept under {folder}.', { folder: `${originals}/` }),
  ];
}
