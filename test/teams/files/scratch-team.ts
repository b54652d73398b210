import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { applyChange } from '../../../src/features/teams/files/changes.ts';
import { TeamFolder } from '../../../src/features/teams/files/team-folder.ts';
import { fixture } from '../../support/fixture.ts';

/** A project with a new team, or a copy of the agent-team fixture. `outside` is a folder beside it. */
export async function scratchTeam(kind: 'en' | 'zh' | 'agent-team' = 'en', roles = 'lead,product,design,dev,test') {
  const outside = realpathSync(mkdtempSync(join(tmpdir(), 'team-')));
  onTestFinished(() => rmSync(outside, { recursive: true }));
  const root = join(outside, 'project');
  mkdirSync(root);
  if (kind === 'agent-team') cpSync(fixture('teams/agent-team'), root, { recursive: true });
  else await applyChange(root, { change: 'init', roles: roles.split(','), session_mode: 'auto', language: kind });
  return { root, outside, team: await TeamFolder.open(root), ...filesOf(root) };
}

export function filesOf(root: string) {
  const read = (path: string) => readFileSync(join(root, path), 'utf8');
  function write(path: string, text: string | Buffer) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  function everything() {
    const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.md'));
    return Object.fromEntries(paths.map((path) => [path, read(path)]));
  }
  return { read, write, everything };
}
