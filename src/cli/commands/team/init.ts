import { resolve } from 'node:path';
import { Repository } from '../../../git/repository.ts';
import { LocalMachine } from '../../../process/local-machine.ts';
import type { Environment } from '../../../process/machine.ts';
import { newId } from '../../../protocol/ids.ts';
import { SettingsFile } from '../../../settings/settings-file.ts';
import { smallestTeam } from '../../../features/teams/files/departments.ts';
import { collaboration, layouts } from '../../../features/teams/files/layout.ts';
import {
  addDepartments,
  checkNoTeam,
  foundationOf,
  openProject,
  setUpTeam,
} from '../../../features/teams/files/set-up.ts';
import { TeamFolder } from '../../../features/teams/files/team-folder.ts';
import type { Language } from '../../../text/preamble.ts';
import { safeText } from '../../../text/safe-text.ts';
import { checkOutsideSeat, isPerson } from '../../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../../context.ts';
import { diagnose, roleList } from './diagnosis.ts';
import { Interview, yesOrNo } from './interview.ts';
import { words } from './words.ts';

interface InitFlags extends JsonFlag {
  profile?: string;
  roles?: string;
  sessionMode?: string;
  addRoles?: string;
  allowWithoutFoundation?: boolean;
  createMinimalFoundation?: boolean;
  lang?: Language;
}

export async function init(context: Context, dir: string | undefined, { lang, ...flags }: InitFlags): ExitCode {
  await checkOutsideSeat(context);
  const above = dir === undefined ? await TeamFolder.open(process.cwd()).catch(() => undefined) : undefined;
  const files = await openProject(above?.root ?? resolve(dir ?? '.'));
  const { root } = files;
  const language = lang ?? new SettingsFile(context.home.settings).current().language;
  const repository = new Repository(new LocalMachine({ homeId: newId() }), root, context.env as Environment);
  const isAsked = isPerson() && Object.keys(flags).length === 0;
  const interview = isAsked ? new Interview(context, words[language].again) : undefined;
  try {
    if (interview) await checkNoTeam(files);
    const team = interview
      ? await diagnose(interview, language, (await foundationOf(files)) !== 'none')
      : {
          ...flags,
          language,
          mode: flags.sessionMode,
          roles: flags.roles === undefined ? smallestTeam : roleList(flags.roles),
        };
    if (!team) return void context.stdout.write(`${words[language].declined}\n`);

    const changedBefore = await changedDocs(repository);
    const { addRoles } = flags;
    const written =
      addRoles === undefined ? await setUpTeam(root, team) : await addDepartments(root, roleList(addRoles));
    if (flags.json) return void context.stdout.write(`${JSON.stringify({ root, written })}\n`);

    const folder = await TeamFolder.open(root);
    const say = words[lang ?? folder.language];
    const print = (text: string): void => void context.stdout.write(safeText(`${text}\n`));
    if (written.length === 0) return print(say.nothingMissing);
    const startup = `${collaboration}/${layouts[folder.language].startup}`;
    print(say.wrote(written.length, root));
    print((await folder.settings()).mode === 'auto' ? say.next.auto : say.next.manual(startup));
    if (!changedBefore) return;

    const paths = [collaboration, ...written.filter((path) => !path.startsWith(collaboration))];
    const mixed = paths.filter((path) => path !== collaboration && changedBefore.some((each) => each.endsWith(path)));
    const own = paths.filter((path) => !mixed.includes(path));
    const subject = say.subject[addRoles === undefined ? 'init' : 'add'];
    for (const path of mixed) print(say.leftOut(path));
    if (!interview)
      return print(`${say.howToCommit}\n  git add ${own.join(' ')} && git commit -m '${subject}' ${own.join(' ')}`);
    if (!(await interview.ask(say.offerCommit, yesOrNo))) return;
    await repository.run(['add', '--', ...own]);
    await repository.run(['commit', '--quiet', '--message', subject, '--', ...own]);
    print(say.committed(await repository.run(['rev-parse', '--short', 'HEAD'])));
  } finally {
    interview?.close();
  }
}

/** Returns git's status lines for docs/, with paths relative to the checkout's root. Undefined without git. */
async function changedDocs(repository: Repository): Promise<string[] | undefined> {
  const status = await repository.ask(['status', '--porcelain', '-z', '--untracked-files=all', '--', 'docs']);
  return status?.split('\0');
}
