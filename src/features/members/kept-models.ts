// The last list of each CLI, in a file. A Tab must be quick, and mostly finds no supervisor. Deleting it loses nothing.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import type { Member } from '../../core/roster/members.ts';
import type { Environment } from '../../process/machine.ts';
import { wordSchema } from '../../protocol/arguments.ts';
import type { CliModel } from '../../providers/provider.ts';
import { revealed } from '../../text/safe-text.ts';
import { probeMs } from './probe.ts';

const freshMs = 60 * 60_000;
const most = { models: 1000, efforts: 20 };

/** The variables that can change what a CLI lists. With all of them, no two terminals would share a list. */
const choosesModels = /KEY|TOKEN|URL|ENDPOINT|MODEL|PROVIDER|PROFILE|REGION|CONFIG|HOME$|_USE_|_AGENT_DIR$/;

const entrySchema = z.object({
  key: z.string(),
  /** When a Tab last set off a listing. */
  claimed_at: z.number().optional(),
  listed_at: z.number().optional(),
  models: z.array(z.object({ model: z.string(), efforts: z.array(z.string()).optional() })).optional(),
});
type Entry = z.infer<typeof entrySchema>;

/** What is kept of one CLI as one caller would start it. Another executable or account finds nothing. */
export class KeptModels {
  readonly key: string;
  private readonly path: string;

  constructor(home: string, { provider, command, settings }: Member, executable: string, env: Environment) {
    const variables = Object.entries(env).filter(([name]) => choosesModels.test(name) || name in settings.env);
    const launch = [provider.id, settings.protocol, executable, command, variables.sort()];
    this.key = createHash('sha256').update(JSON.stringify(launch)).digest('hex');
    this.path = join(home, 'models', `${provider.id}.json`);
  }

  read(): { models: CliModel[]; isFresh: boolean } | undefined {
    const { models, listed_at } = this.entry();
    return models && { models: cleaned(models), isFresh: isWithin(freshMs, listed_at) };
  }

  keep(models: CliModel[]): void {
    this.write({ key: this.key, listed_at: Date.now(), models });
  }

  /** Whether the caller should ask the CLI. After a yes, others get a no for as long as that may take. */
  claim(): boolean {
    const entry = this.entry();
    return !isWithin(probeMs, entry.claimed_at) && this.write({ ...entry, claimed_at: Date.now() });
  }

  private entry(): Entry {
    try {
      const entry = entrySchema.parse(JSON.parse(readFileSync(this.path, 'utf8')));
      if (entry.key === this.key) return entry;
    } catch {
      // A file that is missing or damaged only means that the CLI is asked again.
    }
    return { key: this.key };
  }

  private write(entry: Entry): boolean {
    const draft = `${this.path}.${process.pid}`;
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      try {
        writeFileSync(draft, JSON.stringify(entry), { mode: 0o600 });
        renameSync(draft, this.path);
      } finally {
        rmSync(draft, { force: true });
      }
      return true;
    } catch {
      return false;
    }
  }
}

/** A time in the future, after the clock was set back, counts as long ago. */
function isWithin(ms: number, time = -Infinity): boolean {
  const age = Date.now() - time;
  return age >= 0 && age < ms;
}

const isName = (text: string): boolean => wordSchema.safeParse(text).success && revealed(text) === text;

/** Leaves out each name that a task could not be given, or that would not show as it is. */
export function cleaned(models: CliModel[]): CliModel[] {
  const byName = new Map<string, CliModel>();
  for (const { model, efforts } of models) {
    if (byName.size === most.models) break;
    if (byName.has(model) || model === '*' || !isName(model)) continue;
    const named = efforts?.map((effort) => effort.toLowerCase()).filter((effort) => /^\w[\w -]{0,39}$/.test(effort));
    byName.set(model, { model, efforts: named && [...new Set(named)].slice(0, most.efforts) });
  }
  return [...byName.values()];
}
