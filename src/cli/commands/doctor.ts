import { allMembers, memberNamed } from '../../core/roster/members.ts';
import { oldestGit } from '../../git/version.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { historyWarning } from '../../settings/history-warning.ts';
import { nativeFaults } from '../../settings/native-modules.ts';
import { machineSettings, type Settings } from '../../settings/schema.ts';
import { SettingsFile } from '../../settings/settings-file.ts';
import { damagedCopies } from '../../store/damage.ts';
import { missingPathWarnings, optionFaults, patternWarnings } from '../../features/members/settings-check.ts';
import { onMachine } from '../../text/on-machine.ts';
import { safeText } from '../../text/safe-text.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { print } from '../print/output.ts';
import { table } from '../print/table.ts';
import { checkMachines, type MachineCheck } from './doctor-seats.ts';
import { checkHosts, type HostCheck } from './setup-hosts.ts';

interface Fault {
  subject: string;
  error: string;
  /** How to fix it. `doctor --json` prints the field under this name. */
  mend?: string;
}

export async function doctor(context: Context, name: string | undefined, flags: JsonFlag): ExitCode {
  const { home } = context;
  const file = new SettingsFile(home.settings);
  const broken = file.reload();
  const settings = file.current();
  const only = name === undefined ? undefined : memberNamed(settings, name).provider.id;
  const natives = nativeFaults(context.install);
  // Skip the checks that need a broken native module: they would only repeat its error.
  const [checks, homeFaults] = await Promise.all([
    natives.has('node-pty') ? [] : checkMachines(context, settings, only),
    natives.size > 0 ? [] : checkHome(context),
  ]);
  const hosts = checkHosts(context, settings).filter(({ host }) => (only ?? host) === host);

  const editSettings = 'Fix the settings with `seatmux config edit`.';
  const faults: Fault[] = [
    ...[...natives].map(([subject, { message, next }]) => ({ subject, error: message, mend: next })),
    ...(broken ? [broken] : optionFaults(settings)).map((error) => ({
      subject: 'settings',
      error,
      mend: editSettings,
    })),
    ...homeFaults,
    ...checks.flatMap((check) => [...faultsOn(check, settings, only), ...channelGitAndSandboxFaults(check, settings)]),
    ...hosts.flatMap(({ host, faults: errors, mend }) =>
      errors.map((error) => ({ subject: `host ${host}`, error, mend })),
    ),
  ];

  const [{ providers = [], channel, git, sandbox } = {}, ...machines] = checks;
  const told = faults.map(
    ({ subject, error, mend = '' }) =>
      `${safeText(`✗ ${subject}: ${error}\n${mend}`).trim().replaceAll('\n', '\n  ')}\n`,
  );
  const verdict = told.join('') || `No problems found in the settings, the CLIs or ${safeText(home.folder)}.\n`;
  const warnings = [
    ...patternWarnings(settings),
    ...missingPathWarnings(settings, context.env.HOME),
    ...(await keyWarnings(settings)),
  ];
  const report = [
    providerTable(checks, only !== undefined),
    machineTable(checks),
    ...(hosts.length > 0 ? [hostTable(hosts)] : []),
    ...warnings.map((warning) => `! ${safeText(warning)}\n`),
    verdict,
  ].join('\n');
  print(
    context,
    flags,
    { home: home.folder, providers, channel, git, sandbox, machines, hosts, faults, warnings },
    report,
  );
  return faults.length > 0 ? 1 : 0;
}

/** The key tables import the whole control room, so load them only if `keys` is set. */
async function keyWarnings({ keys }: Settings): Promise<string[]> {
  if (keys === undefined) return [];
  const [{ readKeymap }, { keyTables }] = await Promise.all([
    import('../../tui/input/keymap.ts'),
    import('../../tui/key-tables.ts'),
  ]);
  return readKeymap(keys, keyTables).problems.map((problem) => `keys: ${problem}`);
}

/** Unless `isFull`, the CLIs that were not run are named on summary lines instead of having a row each. */
function providerTable(checks: MachineCheck[], isFull: boolean): string {
  const rows = checks.flatMap((check) =>
    check.providers
      .filter(({ path }) => isFull || path !== undefined)
      .map(({ provider, state, version = '', path = '' }) => [onMachine(provider, check), state, version, path]),
  );
  const folded = (wanted: string, heading: string, hint = ''): string => {
    const ids = checks[0]?.providers.flatMap(({ provider, state }) => (state === wanted ? provider : [])) ?? [];
    return ids.length > 0 && !isFull ? `${heading}: ${ids.join(', ')}.${hint}\n` : '';
  };
  return [
    rows.length > 0 ? table([['PROVIDER', 'HANDSHAKE', 'VERSION', 'PATH'], ...rows]) : '',
    folded('missing', 'Not installed', ' `seatmux doctor NAME` says how to install a CLI.'),
    folded('disabled', 'Turned off'),
  ].join('');
}

function machineTable(checks: MachineCheck[]): string {
  const rows = checks.flatMap(({ machine = 'local', channel, git, sandbox }) =>
    channel && sandbox ? [[machine, channel.state, git?.version ?? 'none', sandbox.state]] : [],
  );
  return table([['MACHINE', 'SEAT CHANNEL', 'GIT', 'SANDBOX'], ...rows]);
}

/** A CLI that is used only as a seat needs no registration, so a missing or disabled registration is not a fault. */
function hostTable(hosts: HostCheck[]): string {
  const rows = hosts.map(({ host, state }) => {
    const said = { missing: `none: seatmux setup ${host}`, off: `off: seatmux setup ${host} says why` };
    return [host, state === 'missing' || state === 'off' ? said[state] : state];
  });
  return table([['HOST', 'REGISTRATION'], ...rows]);
}

async function checkHome(context: Context): Promise<Fault[]> {
  try {
    await connect(context).ready();
    const warning = historyWarning(context.home.folder, Infinity);
    const unreported = damagedCopies(context.home.database).filter((path) => !warning?.includes(path));
    const copies = unreported.map((path) => ({
      subject: 'history',
      error: `A damaged database was moved to ${path}.`,
      mend: "SQLite's `.recover` command can read what is left. When you are done, move the file out of the seatmux home.",
    }));
    return [...(warning ? [{ subject: 'history', error: warning }] : []), ...copies];
  } catch (error) {
    const { message, next } = Refusal.from(error);
    return [{ subject: 'home', error: message, mend: next }];
  }
}

function channelGitAndSandboxFaults(check: MachineCheck, settings: Settings): Fault[] {
  const { machine, channel, git, sandbox } = check;
  const faults: Fault[] = [];
  if (channel?.state === 'failed') {
    const fix = machine
      ? `Make sure that machines.${machine}.via passes stdin and stdout on unchanged, with no terminal.`
      : 'Long answers would be lost here. Report this, with your system and `node --version`.';
    faults.push({ subject: onMachine('seat channel', check), error: channel.error, mend: fix });
  }
  // Missing git is no fault, because seatmux works without it. An old git is: it would fail only later, at a merge.
  if (git?.version && git.error)
    faults.push({ subject: onMachine('git', check), error: git.error, mend: `Install git ${oldestGit} or later.` });
  if (
    sandbox?.error &&
    allMembers(settings, machine).some(({ tier, settings: own }) => tier === 'sandbox' && own.enabled)
  )
    faults.push({ subject: onMachine('sandbox', check), error: sandbox.error, mend: sandbox.mend });
  return faults;
}

/** A CLI that is not installed is a fault only if the settings rely on it, or the person asked about it. */
function faultsOn(check: MachineCheck, settings: Settings, only: string | undefined): Fault[] {
  const { machine, providers } = check;
  if (check.error) return [{ subject: `machine ${machine}`, error: check.error, mend: check.mend }];
  const path = machine ? `the PATH of ${machine}` : 'your PATH';
  const isNamed = (id: string): boolean =>
    Object.hasOwn((machineSettings(settings, machine) ?? settings).providers, id) ||
    Object.values(settings.posts).some((post) => post.enabled && post.provider === id && post.machine === machine);
  const isWanted = (id: string): boolean => isNamed(id) || (id === only && machine === undefined);
  const lack =
    only === undefined ? `The settings use this CLI, but it is not on ${path}.` : `This CLI is not on ${path}.`;
  const faults: Fault[] = providers
    .filter(({ provider, state }) => state === 'failed' || (state === 'missing' && isWanted(provider)))
    .map(({ provider, error = lack, mend }) => ({
      subject: onMachine(provider, check),
      error,
      mend,
    }));
  if (only === undefined && providers.every(({ state }) => state === 'missing' || state === 'disabled'))
    faults.push({
      subject: 'providers',
      error: `No enabled agent CLI is on ${path}.`,
      mend: providers.find(({ mend }) => mend)?.mend,
    });
  return faults;
}
