export const leave = '\x1d';

/**
 * Sends a line to a real CLI's own screen. Enter is pressed only after the text shows, because the CLI would treat an
 * Enter in the same read as part of the paste.
 */
export async function tell(room, text: string, shown = text) {
  room.paste(text);
  await room.shows(shown);
  room.press('\r');
}

export async function handBack(room) {
  room.press(leave);
  await room.shows(/Hand it back\?[^]*enter hand back/);
  room.press('\r');
  await room.shows('Handed back.');
}

export async function takeOver(room, once: string | RegExp) {
  await room.shows(once);
  room.press('o');
  await room.shows('ctrl-] leave');
}
