import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyChange } from '../../../src/features/teams/files/changes.ts';
import { TeamFolder } from '../../../src/features/teams/files/team-folder.ts';
import { office } from './office.ts';

const providers = { do: 'ann', review: 'bob', research: 'cat' };
const facts = { brief: 'Greet the user.', acceptance_exit: 'The page', failure_paths: ['An empty name'], marks: [] };

/** `ann` is the department `do`, `bob` is `review` and `cat` is `research`. */
export async function staffedTeam({ inGit = false, session_mode = 'auto', language = 'en' } = {}) {
  const opened = await office();
  const { boss, agents, project: cwd } = opened;
  mkdirSync(join(cwd, 'docs'));
  writeFileSync(join(cwd, 'docs/spec.md'), '# Spec\n');
  await applyChange(cwd, { change: 'init', roles: ['lead', ...Object.keys(providers)], session_mode, language });
  const folder = await TeamFolder.open(cwd);
  for (const [id, provider] of Object.entries(providers)) await folder.setCells(id, { provider });
  if (inGit) opened.useGit();

  const act = (action, more = {}) => boss.request('team', { action, cwd, ...more });
  const pathOf = async (id, name) => join(cwd, (await folder.department(id)).paths[name]);

  async function writeReport(id, node) {
    const receipt = `${id} finished ${node}`;
    const parts = { Outputs: '- docs/spec.md', Verification: 'Ran it', 'Not verified': 'none', 'Log receipt': receipt };
    const body = Object.entries({ ...parts, 'Mistakes check': 'none apply' }).map(
      ([title, text]) => `## ${title}\n\n${text}\n`,
    );
    const [log, reports] = [await pathOf(id, 'log'), await pathOf(id, 'reports')];
    for (const path of [join(log, '..'), reports]) mkdirSync(path, { recursive: true });
    appendFileSync(log, `- ${receipt}\n`);
    const matter = `related_task: ${node}\nstatus: done\ndecision: none\nsummary: Done`;
    writeFileSync(join(reports, `${node}.md`), `---\n${matter}\n---\n\n${body.join('\n')}`);
  }

  return {
    ...opened,
    folder,
    act,
    pathOf,
    writeReport,
    read: async (id, name) => readFileSync(await pathOf(id, name), 'utf8'),
    append: async (id, name, text) => appendFileSync(await pathOf(id, name), `\n${text}\n`),
    dispatch: (node, department = 'do') => act('dispatch', { node, department, ...facts }),
    node: async (node) => (await act('board', { node })).node!,
    notices: async () => ((await boss.wait()).team ?? []).filter(({ kind }) => kind === 'notice'),
    /** The department writes its report, and ends its turn. */
    async report(node, id = 'do') {
      await writeReport(id, node);
      await agents.of(providers[id]).end();
    },
  };
}
