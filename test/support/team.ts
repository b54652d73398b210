import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { applyChange } from '../../src/features/teams/files/changes.ts';
import { TeamFolder } from '../../src/features/teams/files/team-folder.ts';
import { office } from './office.ts';

export const passing = {
  verdict: 'pass',
  'Layers verified': 'service',
  'Exit reached': 'The page',
  Probes: ['An empty name'],
  'Layers not covered': 'none',
  'Blind review': 'no',
  Findings: 'none',
};
export const failing = {
  ...passing,
  verdict: 'fail',
  Findings: ['P1 It crashes'],
  Impact: 'No login',
  Cause: 'A typo',
  'Trade-off': 'none',
};
export const runnable = {
  'Entry point': 'src/app.js',
  'Start command': '`node src/app.js`',
  Watch: ['The greeting'],
  Try: ['A name', 'No name'],
};
export const newNode = {
  brief: 'Greet the user.',
  acceptance_exit: 'The page',
  failure_paths: ['An empty name'],
  marks: [],
};

/**
 * An office whose project has a committed team. `providers` maps departments to providers, and any other department
 * uses the scripted seat.
 */
export async function teamOffice(roles = 'lead,do,review', options = {}) {
  return teamIn(await office(), roles, options);
}

export async function teamIn(opened, roles, { providers = {}, session_mode = 'auto', language = 'en' } = {}) {
  const { boss, project, root, env, person, configure } = opened;
  // The path is relative to the seat's folder, so a seat of another test's team cannot take this test's scripts.
  const scripts = '../scripts';
  configure({
    providers: { scripted: { env: { SCRIPTED_SEAT_SCRIPTS: scripts } } },
    projects: { [project]: { allow: [`sh ${root}/turn.sh`] } },
  });
  const git = (...args) => execaSync('git', args, { cwd: project, env, extendEnv: false }).stdout;
  function write(path, text) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), text);
  }
  write('docs/spec.md', '# Spec\n');
  await applyChange(project, { change: 'init', roles: roles.split(','), session_mode, language });
  const folder = await TeamFolder.open(project);
  for (const id of roles.split(',').slice(1)) await folder.setCells(id, { provider: providers[id] ?? 'scripted' });
  git('add', '.');
  git('commit', '-qm', 'Team');

  let reports = 0;
  /** The files of a department's turn: `files` and its report. A part set to null is left out. */
  async function filesOf(department, node, { files = {}, front = {}, verdict, ...parts } = {}) {
    const { paths } = await folder.department(department);
    const outputs = Object.keys(files).length > 0 ? Object.keys(files) : ['README.md'];
    const all = {
      Outputs: outputs,
      Verification: 'Ran it',
      'Not verified': 'none',
      'Mistakes check': 'none apply',
      ...parts,
    };
    const body = Object.entries(all).flatMap(([title, text]) =>
      text === null
        ? []
        : `## ${title}\n\n${Array.isArray(text) ? text.map((item) => `- ${item}`).join('\n') : text}\n`,
    );
    const matter = Object.entries({
      related_task: node,
      status: 'done',
      verdict,
      decision: 'none',
      target: `piece ${++reports}`,
      summary: `${department} on ${node}`,
      ...front,
    }).filter(([, value]) => value);
    const report = `---\n${matter.map((pair) => pair.join(': ')).join('\n')}\n---\n\n${body.join('\n')}`;
    return {
      ...files,
      [`${paths.reports}/${node}-${reports}.md`]: report,
    };
  }
  const writing = (files) =>
    Object.entries(files)
      .map(([path, text]) => `[[write ${path} ${text}]]`)
      .join('');
  /** What the scripted seats do in their next turns. */
  const next = (...turns) =>
    appendFileSync(join(project, scripts), turns.map((turn) => `${JSON.stringify(turn)}\n`).join(''));
  const call = (action, more = {}) => boss.call('team', { action, cwd: project, ...more });

  /** Collects the lead's news until no seat is at work on the node. */
  async function settled(node) {
    const news = [];
    for (;;) {
      const { node: now, gate } = await call('board', { node });
      const isIdle = !now.turn || now.turn.status === 'manual';
      const { team = [], updates } = await boss.call('wait', { wait_seconds: isIdle ? 0 : 50 });
      news.push(...team);
      if (isIdle) return { ...now, gate, news };
      if (updates.some(({ prompts }) => prompts)) throw new Error(`Unexpected: ${JSON.stringify(updates)}`);
    }
  }

  return {
    ...opened,
    folder,
    git,
    write,
    read: (path) => readFileSync(join(project, path), 'utf8'),
    filesOf,
    writing,
    next,
    call,
    settled,
    refused: (action, more = {}) => boss.refusal('team', { action, cwd: project, ...more }),
    /** Dispatches a node to a scripted department, which writes `report`. Returns the node once no seat works on it. */
    async turn(department, node, report, more = {}, ...later) {
      next(writing(await filesOf(department, node, report)), ...later);
      await call('dispatch', { department, node, ...more });
      return settled(node);
    },
    /** Runs `seatmux team` as the person, on a terminal. Returns its output. */
    async decide(...args) {
      const terminal = person(['team', ...args], { columns: 200, rows: 60 });
      const { exitCode } = await terminal.exited;
      if (exitCode !== 0) throw new Error(terminal.text().trim());
      return terminal.text();
    },
  };
}
