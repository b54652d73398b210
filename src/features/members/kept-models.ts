// Caches each CLI's model list in a file, because Tab completion must be quick and usually finds no supervisor running.
// The file is safe to delete.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFileSync as writeAtomically } from 'atomically';
import * as z from 'zod';
import type { Member } from '../../core/roster/members.ts';
import type { Environment } from '../../process/machine.ts';
import { wordSchema } from '../../protocol/arguments.ts';
import type { CliModel } from '../../providers/provider.ts';
import { revealed } from '../../text/safe-text.ts';
import { probeMs } from './probe.ts';

const freshMs = 60 * 60_000;
const most = { models: 1000, efforts: 20 };

/**
 * The variables that can change a CLI's list. Only these go into the cache key, or no two terminals would share a list.
 */
const choosesModels = /KEY|TOKEN|URL|ENDPOINT|MODEL|PROVIDER|PROFILE|REGION|CONFIG|HOME$|_USE_|_AGENT_DIR$/;

const entrySchema = z.object({
  key: z.string(),
  /** When Tab completion last started a listing. */
  claimed_at: z.number().optional(),
  listed_at: z.number().optional(),
  models: z.array(z.object({ model: z.string(), efforts: z.array(z.string()).optional() })).optional(),
});
type Entry = z.infer<typeof entrySchema>;

/** The cache entry for one CLI, as one caller would start it. A different executable or account is a cache miss. */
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

  /**
   * Whether the caller should ask the CLI. After one caller gets true, the others get false until a probe would time
   * out.
   */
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
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      // This is only a cache, so do not wait for the disk or retry.
      writeAtomically(this.path, JSON.stringify(entry), { mode: 0o600, chown: false, fsync: false, timeout: 0 });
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

/** Drops the names that a task would not accept, and those with hidden or control characters. */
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
