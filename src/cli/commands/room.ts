import type { Client } from '../../client/client.ts';
import { linkRoom, linkSeat } from '../../client/room-link.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { withSetting } from '../../settings/change-settings.ts';
import { SettingsFile } from '../../settings/settings-file.ts';
import type { ControlRoomOptions } from '../../tui/control-room.tsx';
import type { RoomSettings } from '../../tui/room.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode } from '../context.ts';
import { saveSettings } from '../save-settings.ts';

export function checkTerminal({ stdin, stdout }: Context): void {
  if (stdin.isTTY && stdout.isTTY) return;
  throw new Refusal('unsupported', 'The control room needs a terminal.', {
    next: 'From a script use `seatmux run`, `seatmux ls` or `seatmux status`. A host runs `seatmux mcp`.',
  });
}

export function room(context: Context): ExitCode {
  checkTerminal(context);
  return openRoom(context);
}

export function popup(context: Context): ExitCode {
  checkTerminal(context);
  return openRoom(context, { untilAnswered: true });
}

export async function attach(context: Context, id: string): ExitCode {
  checkTerminal(context);
  const client = connect(context);
  return openRoom(context, { client, opening: { seat: await client.request('seat_card', { invocation_id: id }) } });
}

type RoomOptions = Pick<ControlRoomOptions, 'banner' | 'untilAnswered' | 'opening'> & { client?: Client };

export async function openRoom(
  context: Context,
  { client = connect(context), ...options }: RoomOptions = {},
): Promise<void> {
  // A supervisor that cannot start is told of here, in plain text, before the room takes the terminal.
  const [{ openControlRoom }] = await Promise.all([
    import('../../tui/control-room.tsx'),
    client.request('prompts', {}),
  ]);
  // From here on the room reports a silent supervisor itself.
  client.removeAllListeners('silent');
  const seat = options.opening?.seat;
  await openControlRoom({
    ...context,
    ...options,
    link: seat ? linkSeat(linkRoom(client), seat) : linkRoom(client),
    settings: settingsOf(context),
    cwd: process.cwd(),
  });
}

function settingsOf(context: Context): RoomSettings {
  const file = new SettingsFile(context.home.settings);
  return {
    path: file.path,
    current: () => file.current(),
    onChange: (listener) => file.onChange(listener),
    change: (edits) =>
      saveSettings(context, [
        (before) => edits.reduce((text, [path, value]) => withSetting(text, path, value), before),
      ]),
  };
}
