import { join } from 'node:path';
import type { Host } from '../../hosts/host.ts';
import { hosts } from '../../hosts/hosts.ts';
import { builtInIds } from '../../protocol/provider-ids.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import { SettingsFile } from '../../settings/settings-file.ts';
import { didYouMean } from '../../text/nearest.ts';
import { safeText } from '../../text/safe-text.ts';
import { confirms } from '../confirm.ts';
import { checkOutsideSeat, hasSeatMarker, isPerson } from '../connect.ts';
import type { Context, ExitCode } from '../context.ts';
import { installedClis, registrarFor } from './setup-hosts.ts';
import { offerSandbox } from './setup-sandbox.ts';
import { planText, snippetText } from './setup-text.ts';

interface Flags {
  yes?: boolean;
  dryRun?: boolean;
  remove?: boolean;
}

const hostIds = hosts.map(({ id }) => id);

export async function setup(context: Context, names: string[], { yes, dryRun, remove }: Flags): ExitCode {
  const { home, install, env, stdout, stderr } = context;
  await checkNotNested(context);
  const goal = remove ? 'remove' : 'add';
  const file = new SettingsFile(home.settings);
  const settings = remove ? file.current() : file.strict();
  const registrar = registrarFor(context, settings);
  const say = (text: string): void => void stdout.write(`${safeText(text)}\n`);
  let exitCode = 0;
  const fail = (id: string, error: unknown, next: string): void => {
    stderr.write(`${safeText(`✗ ${id}: ${messageOf(error)}\n  ${next}`)}\n`);
    exitCode = 1;
  };

  // A host that was uninstalled may still have its entry.
  const isNamed = names.length > 0 && names.join().toLowerCase() !== 'all';
  const ids = isNamed ? idsOf(names) : remove ? hostIds : installedClis(context, settings);
  if (ids.length === 0) {
    throw new Refusal('provider_not_installed', `No host is on your PATH. seatmux looked for ${hostIds.join(', ')}.`, {
      next: 'Install one, or name yours: `seatmux setup NAME` prints the entry for any host.',
    });
  }
  const pending: Host[] = [];
  for (const id of ids) {
    const host = hosts.find((each) => each.id === id);
    if (!host) {
      if (!remove && !dryRun) registrar.prepareEntry();
      const skills = join(install.root, 'skills');
      say(
        remove ? `${id}: remove seatmux from its MCP servers by hand` : snippetText(id, registrar.entryFor(id), skills),
      );
      continue;
    }
    try {
      const plan = registrar.plan(host, goal);
      say(planText(id, plan, env.HOME));
      if (plan.changes.length > 0) pending.push(host);
    } catch (error) {
      fail(id, error, `No file of ${id} was changed. Fix that file, then run this again.`);
    }
  }
  if (pending.length > 0 && (dryRun || !(yes || (await agrees(context))))) {
    say('\nNothing was changed.');
    return dryRun ? exitCode : 1;
  }

  const done: string[] = [];
  for (const host of pending) {
    await registrar.apply(host, goal).then(
      () => done.push(host.id),
      (error: unknown) => fail(host.id, error, 'Run this again to finish.'),
    );
  }
  const next = 'Start a new chat in one of those CLIs, and say: "Ask another CLI to review this change."';
  if (done.length > 0) say(remove ? `\nRemoved from ${done.join(', ')}.` : `\nSet up ${done.join(', ')}. ${next}`);
  if (isPerson() && !remove && !dryRun) await offerSandbox(context, settings, installedClis(context, settings), !yes);
  return exitCode;
}

/** Refuses a seat of any seatmux home, because all homes share the hosts' files. */
async function checkNotNested(context: Context): Promise<void> {
  if (!(await hasSeatMarker(context))) return checkOutsideSeat(context);
  throw new Refusal('nested_dispatch', "A seat may not change the person's hosts.", {
    next: 'Say in your answer that `seatmux setup` is needed.',
  });
}

/** Accepts an unknown name as a host to print an entry for, unless it looks like a typo for a known host. */
function idsOf(names: string[]): string[] {
  const ids = names
    .flatMap((name) => name.toLowerCase().split(','))
    .map((id) => id.trim().replace(/[ -](code|cli)$/, ''));
  for (const id of ids.filter((each) => each !== '' && !builtInIds.some((known) => known === each))) {
    const hint = ['remove', 'uninstall'].includes(id) ? 'Did you mean --remove? ' : didYouMean(id, hostIds);
    if (hint === '' && /^\w[\w.-]*$/.test(id)) continue;
    throw new Refusal('unknown_provider', `There is no host named ${JSON.stringify(id)}.`, {
      next: `${hint}seatmux can set up ${hostIds.join(', ')}. \`seatmux setup other\` prints the entry for any other host.`,
    });
  }
  return [...new Set(ids.filter((id) => id !== ''))];
}

function agrees(context: Context): Promise<boolean> {
  if (isPerson()) return confirms(context, '\nMake these changes?');
  throw new Refusal(
    'user_approval_required',
    'Nothing was changed, because there is no terminal to ask for confirmation.',
    {
      next: 'Run it again with --yes to make these changes.',
    },
  );
}
