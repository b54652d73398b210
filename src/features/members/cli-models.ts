import type { Caller } from '../../core/caller.ts';
import { InFlight } from '../../core/in-flight.ts';
import type { Member } from '../../core/roster/members.ts';
import { notInstalled, turnedOff, type Roster } from '../../core/roster/roster.ts';
import { planSeat } from '../../core/seats/seat-plan.ts';
import { withScratchOn } from '../../process/scratch.ts';
import type { ModelList } from '../../protocol/models.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { CliModel } from '../../providers/provider.ts';
import { allowedModel, type Settings } from '../../settings/schema.ts';
import { cleaned, KeptModels } from './kept-models.ts';
import { probe } from './probe.ts';

/** The models and efforts that the CLIs on this machine list. If a CLI has no list, this refuses with the cause. */
export class CliModels {
  /** Requests in flight, by cache key. Concurrent callers share one start of the CLI. */
  private readonly asking = new InFlight<CliModel[]>();

  constructor(
    private readonly home: string,
    private readonly roster: Roster,
  ) {}

  /** Starts the CLI only if the cache has no fresh list, or if `isAnew` is set. */
  async list(member: Member, caller: Caller, settings: Settings, isAnew = false): Promise<ModelList> {
    const kept = await this.keptFor(member, caller);
    const last = kept.read();
    if (last?.isFresh && !isAnew) return offerOf(member, last.models);
    // The supervisor would run whatever the seat's PATH names, outside the seat's sandbox.
    if (caller.nested) {
      throw new Refusal('nested_dispatch', 'A seat cannot have a CLI started to list its models.', {
        next: 'Go on without the list.',
      });
    }
    return offerOf(member, await this.asking.once(kept.key, () => this.ask(member, caller, settings, kept)));
  }

  async keptFor(member: Member, caller: Caller): Promise<KeptModels> {
    const { id, abilities } = member.provider;
    if (!member.settings.enabled) throw turnedOff(id);
    if (!abilities.listsModels) {
      throw new Refusal('unsupported', `${id} cannot list its models, as claude and codex can.`, {
        next: 'Look them up in its own manual.',
      });
    }
    const { executable, env } = await this.roster.locate(member, caller);
    if (!executable) throw notInstalled(member);
    return new KeptModels(this.home, member, executable, env);
  }

  private async ask(member: Member, caller: Caller, settings: Settings, kept: KeptModels): Promise<CliModel[]> {
    // With read access, most CLIs run none of the person's hooks or MCP servers. No command runs, so no sandbox is
    // needed.
    const tier = member.provider.abilities.tiers[0];
    const request = { mode: 'task', provider: member.provider.id, access: 'read', tier, options: {} } as const;
    const choice = await this.roster.meet({ ...request, mayBeHost: true, outlasts: 'any' }, caller, settings);
    // Pass no model. A default that the CLI has dropped would fail the handshake, just when the person needs the list.
    const terms = { launchTier: choice.terms.launchTier, options: {}, applied: [] };
    return withScratchOn(choice.machine, async (folder) => {
      const plan = planSeat({ ...choice, terms }, folder);
      const models = cleaned(await probe(plan, async (thread) => (await thread.models?.()) ?? []));
      if (models.length === 0) {
        throw new Refusal('unsupported', `${member.provider.id} lists no models.`, {
          next: 'Check that it is signed in. It may have no choice of model.',
        });
      }
      kept.keep(models);
      return models;
    });
  }
}

/** Filters a CLI's list by the current settings, so the cache stays valid when the settings change. */
export function offerOf({ provider, settings }: Member, listed: CliModel[]): ModelList {
  const allowed = listed.flatMap(({ model, efforts }) =>
    allowedModel(settings.models, model) ? { model, efforts: provider.abilities.effort ? efforts : undefined } : [],
  );
  // If the settings allow only models that the CLI does not list, offer the efforts of all listed models.
  const withEfforts = allowed.length > 0 || !provider.abilities.effort ? allowed : listed;
  return { models: allowed, efforts: [...new Set(withEfforts.flatMap(({ efforts = [] }) => efforts))] };
}
