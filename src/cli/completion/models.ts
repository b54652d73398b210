import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { memberNamed, type Member } from '../../core/roster/members.ts';
import { CliModels, offerOf } from '../../features/members/cli-models.ts';
import { effortsFor, modelsToOffer, type ModelList } from '../../protocol/models.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Settings } from '../../settings/schema.ts';
import { SettingsFile } from '../../settings/settings-file.ts';
import { splitName } from '../../text/on-machine.ts';
import type { Context } from '../context.ts';
import { ownRoster } from '../own-roster.ts';
import type { ModelQuery } from './position.ts';
import type { Choice } from './values.ts';

/** How long completion waits for a CLI's first list of models. A slower CLI's list is cached for a later Tab. */
const firstListMs = 2000;

/** The models or the efforts of a provider, or of the provider that holds a post. */
export async function modelChoices(context: Context, { wanted, who, model, mode }: ModelQuery): Promise<Choice[]> {
  const settings = new SettingsFile(context.home.settings).current();
  const name = splitName(who).name.toLowerCase();
  const post = Object.hasOwn(settings.posts, name) ? settings.posts[name] : undefined;
  try {
    const member = memberNamed(settings, post?.provider ?? name);
    const list = await listOf(context, member, settings);
    if (wanted === 'model') return modelsToOffer(member.settings, list).map((each) => [each]);
    const chosen = model ?? post?.model ?? member.settings[mode].model ?? member.settings.models[0];
    return (list ? effortsFor(list, chosen) : []).map((each) => [each]);
  } catch (error) {
    // Completion must not print errors. `seatmux models` reports this one.
    if (error instanceof Refusal) return [];
    throw error;
  }
}

/** Returns a stale list at once, and refreshes it in the background. */
async function listOf(context: Context, member: Member, settings: Settings): Promise<ModelList | undefined> {
  const { roster, caller } = ownRoster(context, settings);
  const kept = await new CliModels(context.home.folder, roster).keptFor(member, caller).catch(() => undefined);
  let last = kept?.read();
  if (kept && !last?.isFresh && kept.claim()) {
    const listed = listInBackground(context, member);
    if (!last) last = await Promise.race([listed, delay(firstListMs)]).then(() => kept.read());
  }
  return last && offerOf(member, last.models);
}

/** Lists the models in a detached process, which can end the CLI and remove its folder however long the CLI takes. */
function listInBackground({ install, env }: Context, { provider }: Member): Promise<unknown> {
  const [program = '', ...first] = install.command;
  const child = spawn(program, [...first, 'models', provider.id], { cwd: '/', env, detached: true, stdio: 'ignore' });
  return once(child, 'exit').catch(() => {});
}
