import type { Cli, HostLink } from '../../client/host-link.ts';
import type { ScreenCard } from '../../protocol/screen.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { asOptions, ChoiceField } from '../sheets/fields.ts';
import { Form } from '../sheets/form.ts';
import { showNotice } from '../sheets/notice.ts';

export const installedHosts = (clis: Cli[]): string[] =>
  clis.flatMap(({ provider, isHost, path }) => (isHost && path !== undefined ? provider : []));

/** Starts a boss in the room's folder. With several hosts installed, the person chooses one first. */
export async function openBoss(room: Room, link: HostLink, enter: (boss: ScreenCard) => void): Promise<void> {
  const clis = await link.clis();
  const hosts = installedHosts(clis);
  const [first, second] = hosts;
  if (first === undefined) {
    const ways = clis.flatMap(({ isHost, install }) => (isHost ? install : []));
    return showNotice(room, { title: t('No CLI that can be a boss was found'), lines: ways, tone: 'attention' });
  }
  if (second === undefined) return enter(await link.openBoss(first));
  const host = new ChoiceField('Host', asOptions(hosts));
  const submit = async (): Promise<void> => enter(await link.openBoss(host.value ?? first));
  room.open(new Form(room, { title: t('Which CLI is to be the boss?'), verb: 'start', fields: [host], submit }));
}
