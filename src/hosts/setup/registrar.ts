import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { lock } from 'proper-lockfile';
import { prepareHome, type Home } from '../../settings/home.ts';
import type { Install } from '../../settings/install.ts';
import type { Settings } from '../../settings/schema.ts';
import { serverEntry, type Host, type Registration, type ServerEntry } from '../host.ts';
import { applyChange, checkWritable } from './apply.ts';
import type { Plan } from './change.ts';
import { addEntries, removeEntries, disabledBy } from './entries.ts';
import { planLauncher, registeredCommand } from './launcher-file.ts';
import { Made } from './made.ts';
import { passedOn } from './passed-on.ts';
import { planSkills, shippedSkills } from './skills.ts';

export type Goal = 'add' | 'remove';

interface Parts {
  install: Install;
  home: Home;
  env: NodeJS.ProcessEnv;
  settings: Settings;
  toolNames: string[];
}

/** Registers this copy of seatmux with hosts. If a file is unusable, the error names that file. */
export class Registrar {
  constructor(private readonly parts: Parts) {}

  entryFor(id: string): ServerEntry {
    const { install, home, env } = this.parts;
    return serverEntry({ id }, registeredCommand(install, home), home, passedOn(env));
  }

  /** Writes the launcher that an entry added by hand needs. Writes only in the seatmux home. */
  prepareEntry(): void {
    const { install, home } = this.parts;
    for (const change of planLauncher(install, home).changes) {
      prepareHome(home);
      applyChange(change, new Made(home));
    }
  }

  /** Changes nothing on disk. */
  plan(host: Host, goal: Goal, made = new Made(this.parts.home)): Plan {
    const { server, approval, skillsFolder } = this.registration(host);
    const needs = approval ? [server, approval] : [server];
    const { install, home, settings } = this.parts;
    const entries = (goal === 'add' ? addEntries : removeEntries)(needs, made);
    const skills = planSkills(
      skillsFolder,
      goal === 'add' ? shippedSkills(install.root, settings) : new Map<string, string>(),
    );
    const plans = [...(goal === 'add' ? [planLauncher(install, home)] : []), entries, skills];
    const changes = plans.flatMap((plan) => plan.changes);
    changes.forEach(checkWritable);
    const differences = plans.flatMap((plan) => plan.differences);
    return { changes, differences, notes: skills.notes, disabledNote: goal === 'add' ? disabledBy(needs) : undefined };
  }

  /** Plans again, because a running host may have saved its file while the person was reading the first plan. */
  async apply(host: Host, goal: Goal): Promise<void> {
    const { file } = this.registration(host).server;
    // Claude Code takes this lock to save its file, which it does all the time.
    const release =
      existsSync(file) && (await lock(file, { realpath: false, retries: { retries: 7, minTimeout: 100 } }));
    const made = new Made(this.parts.home);
    let plan: Plan;
    try {
      made.save();
      plan = this.plan(host, goal, made);
      for (const change of plan.changes) if (change.text !== undefined) applyChange(change, made);
    } finally {
      if (release) await release();
    }
    // Deletions come after the lock is released, because the lock would keep its folder from being empty.
    for (const change of plan.changes) if (change.text === undefined) applyChange(change, made);
    made.save();
  }

  private registration(host: Host): Registration {
    const { env, toolNames } = this.parts;
    return host.registration(this.entryFor(host.id), { env, toolNames, userHome: env.HOME || homedir() });
  }
}
