import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { catalogue } from '../../src/features/teams/files/departments.ts';
import { gateText } from '../../src/text/gate-text.ts';
import { command } from '../support/command.ts';
import { office } from '../support/office.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';
import { teamOffice } from '../support/team.ts';
import { openTmux } from '../support/tmux.ts';

shareSupervisor();

const smallest = { action: 'propose', roles: ['lead', 'do', 'review'], session_mode: 'auto' };

test("the largest team's limits, gates and reasons fit on its card, and in the host's dialog", async () => {
  ownSupervisor();
  const { boss, project, script, env } = await office();
  const roles = [...catalogue.keys()];
  const brief = roles.map((id) => `${id} is needed because the project has much work of its kind.`).join(' ');
  const { gate } = await boss.call('team', { ...smallest, cwd: project, roles, brief });
  const { stdout } = await script(['team', 'status']);
  for (const id of roles) expect(stdout).toContain(`│ ${id}: `);
  expect(stdout).toContain('dev: **, docs/conventions.md, docs/decisions/; not docs/spec.md, design/');
  expect(stdout).toMatch(/Gates:[^]*security audits every node[^]*finance[^]*Release/);
  expect(stdout).toContain(brief);
  expect(gateText(gate).length).toBeLessThan(4000);

  const room = openTmux(command, { env, cwd: project, columns: 160, rows: 70 });
  await room.shows('3 Team');
  room.press('3');
  await room.shows(/Write limits +lead: [^]*finance: docs\/spec.md[^]*Gates +Look[^]*Release: only you/);
});

test('a change shows the team as it will be, with the limits that its role files have', async () => {
  const { call, folder, read, write } = await teamOffice('lead,product,design,test,security');
  const { role } = (await folder.department('design')).paths;
  write(role, read(role).replace('`design/`', '`art/`'));
  const cardOf = async (more) => (await call('propose', { brief: 'Why not.', ...more })).gate.card.team;

  const merged = await cardOf({ change: 'merge', department: 'product', into: 'design' });
  expect(merged.limits).toMatch(/^design: art\/, docs\/spec.md, docs\/mvp.md/m);
  expect(merged.limits).not.toContain('product:');
  expect((await cardOf({ change: 'retire', department: 'security' })).gates).toContain('Nobody audits security');
  expect((await cardOf({ roles: ['data'] })).limits).toMatch(/^design: art\/[^]*^data: data\//m);
});

test('a manual team is proposed with the warning that no write is checked', async () => {
  const { boss, project } = await office();
  const { gate } = await boss.call('team', { ...smallest, cwd: project, session_mode: 'manual', brief: 'A book.' });
  expect(gate.card.team.limits).toContain('no write is checked');
});

test.each([
  [{ brief: 'A book of recipes.' }, /- Deliverable: A book of recipes\.\n/],
  [{ title: 'Recipes', brief: 'A book.\n# Sixty pages' }, /- Deliverable: Recipes\n[^]*> A book\.\n> # Sixty pages/],
])('the overview keeps the deliverable of a proposal: %o', async (given, kept) => {
  const { boss, project, person } = await office();
  const { gate } = await boss.call('team', { ...smallest, cwd: project, ...given });
  await person(['team', 'approve', gate.gate_id]).exited;
  expect(readFileSync(join(project, 'docs/overview.md'), 'utf8')).toMatch(kept);
});
