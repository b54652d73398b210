import { allMembers } from '../../core/roster/members.ts';
import type { Environment } from '../../process/machine.ts';
import { withSetting } from '../../settings/change-settings.ts';
import type { Settings } from '../../settings/schema.ts';
import { safeText } from '../../text/safe-text.ts';
import { confirms } from '../confirm.ts';
import type { Context } from '../context.ts';
import { saveSettings } from '../save-settings.ts';
import { ownMachine } from '../own-roster.ts';
import { checkSandbox } from './doctor-seats.ts';

const benefit =
  'In the tier `sandbox`, seats run commands without asking. Without approval, those commands cannot write outside their folder, read your credentials or reach the network.';

/** Recommends the tier `sandbox` to a person who has chosen no tier. Without `mayAsk` it changes nothing. */
export async function offerSandbox(
  context: Context,
  settings: Settings,
  installed: string[],
  mayAsk: boolean,
): Promise<void> {
  if (settings.tier !== undefined) return;
  const say = (text: string): void => void context.stdout.write(`${safeText(text)}\n`);
  const { state, error, mend } = await checkSandbox(ownMachine(context), { ...context.env } as Environment);
  say(`\n${benefit}`);
  if (state !== 'ok') return say(`${error} ${mend}`);
  if (!mayAsk) return say('The sandbox works on this machine, and is recommended: seatmux config set tier sandbox');

  // These providers and machines would be refused in the tier `sandbox`, so they keep their current tier.
  const exceptions = [
    ...allMembers(settings)
      .filter(({ provider, settings: own }) => !own.tier && !provider.abilities.tiers.includes('sandbox'))
      .filter(({ provider: { id } }) => installed.includes(id) || Object.hasOwn(settings.providers, id))
      .map(({ provider, tier }) => ({ path: ['providers', provider.id], tier })),
    ...Object.entries(settings.machines).flatMap(([name, { tier }]) =>
      tier ? [] : { path: ['machines', name], tier: narrowestOn(name, settings) },
    ),
  ];
  for (const { path, tier } of exceptions)
    say(`${path[1]} cannot use the sandbox, and would have the tier \`${tier}\`.`);
  if (!(await confirms(context, 'The sandbox works on this machine. Use it (recommended)?', true)))
    return say('The tier stays `auto`. A seat will wait for approval before it runs a command such as `npm test`.');
  const changes = [{ path: [], tier: 'sandbox' }, ...exceptions];
  await saveSettings(context, [
    (before) => changes.reduce((text, { path, tier }) => withSetting(text, [...path, 'tier'], tier), before),
  ]);
  say('The tier is now `sandbox`. To go back: seatmux config unset tier');
}

/** A machine's tier replaces those of its providers, and must widen none of them. */
function narrowestOn(machine: string, settings: Settings): string {
  return allMembers(settings, machine).some(({ tier }) => tier === 'ask') ? 'ask' : 'auto';
}
