import type { Client } from '../../client/client.ts';
import { refuseIn, retoldLink } from '../../client/retold-link.ts';
import { linkRoom, linkSeat, type RoomLink } from '../../client/room-link.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { withSetting } from '../../settings/change-settings.ts';
import { SettingsFile } from '../../settings/settings-file.ts';
import type { Language } from '../../text/preamble.ts';
import type { ControlRoomOptions } from '../../tui/control-room.tsx';
import type { RoomSettings } from '../../tui/room.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode } from '../context.ts';
import { withHosts } from '../pane-hosts.ts';

export function checkTerminal({ stdin, stdout }: Context): void {
  if (stdin.isTTY && stdout.isTTY) return;
  throw new Refusal('unsupported', 'The control room needs a terminal.', {
    next: 'From a script use `seatmux run`, `seatmux ls` or `seatmux status`. A host runs `seatmux mcp`.',
  });
}

export function room(context: Context): ExitCode {
  checkTerminal(context);
  return openOwnRoom(context);
}

export async function popup(context: Context): ExitCode {
  checkTerminal(context);
  await openRoom(context, { untilAnswered: true });
}

export async function attach(context: Context, id: string): ExitCode {
  checkTerminal(context);
  const client = connect(context);
  return openOwnRoom(context, { client, opening: { seat: await client.request('seat_card', { invocation_id: id }) } });
}

interface RoomOptions extends Pick<ControlRoomOptions, 'banner' | 'untilAnswered' | 'opening'> {
  client?: Client;
  saysWhatGoesOn?: boolean;
  /** Wraps the control room's link to add features. */
  extend?: (link: RoomLink) => RoomLink;
}

/** Opens the full control room, which can start a boss. On leaving, it prints what is still running. */
export async function openOwnRoom(context: Context, options: Pick<RoomOptions, 'client' | 'opening'> = {}): ExitCode {
  await openRoom(context, {
    ...options,
    extend: (link) => withHosts(link, context, process.cwd()),
    saysWhatGoesOn: true,
  });
}

export async function openRoom(
  context: Context,
  { client = connect(context), extend = (link) => link, saysWhatGoesOn, ...options }: RoomOptions = {},
): Promise<void> {
  // Connect first, so that a supervisor's start-up error is printed before the control room takes over the terminal.
  const [{ openControlRoom }] = await Promise.all([
    import('../../tui/control-room.tsx'),
    client.request('prompts', {}),
  ]);
  // From here on, the control room itself reports an unresponsive supervisor.
  client.removeAllListeners('silent');
  const file = new SettingsFile(context.home.settings);
  const language = languageIn(file);
  const link = extend(retoldLink(linkRoom(client), language));
  const seat = options.opening?.seat;
  const partingWords = await openControlRoom({
    ...context,
    ...options,
    link: seat ? linkSeat(link, seat) : link,
    settings: settingsOf(context, file, language),
    cwd: process.cwd(),
  });
  if (saysWhatGoesOn) context.stdout.write(partingWords);
}

/** The returned function is called for every message on screen, so it rereads the file only after a change. */
function languageIn(file: SettingsFile): () => Language {
  let { language } = file.current();
  file.onChange(() => ({ language } = file.current()));
  return () => language;
}

function settingsOf(context: Context, file: SettingsFile, language: () => Language): RoomSettings {
  return {
    path: file.path,
    current: () => file.current(),
    onChange: (listener) => file.onChange(listener),
    async change(edits) {
      // Saving checks the settings against every provider. Loading those would delay the room's first frame.
      const { saveSettings } = await import('../save-settings.ts');
      const edit = (before: string): string =>
        edits.reduce((text, [path, value]) => withSetting(text, path, value), before);
      await saveSettings(context, [edit]).catch(refuseIn(language));
    },
  };
}
