import { reachesHosts, type Cli } from '../../client/host-link.ts';
import { troubleOf } from '../../protocol/refusal.ts';
import { label, wrapParagraph } from '../../render/rows.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';

/** The agent CLIs on the person's PATH. They are looked up in the background, so drawing never waits. */
export class FoundClis {
  all?: Cli[];
  private trouble?: string;
  private isFresh = false;

  constructor(private readonly room: Room) {}

  /**
   * Requests the list once, and again after `expire`. Skipped while the supervisor is stopped: a request would start
   * it.
   */
  look(): void {
    const { link, state } = this.room;
    if (this.isFresh || !reachesHosts(link) || state.link.state !== 'connected') return;
    this.isFresh = true;
    link
      .clis()
      .then(
        (all) => ([this.all, this.trouble] = [all, undefined]),
        (error: unknown) => ([this.all, this.trouble] = [undefined, troubleOf(error)]),
      )
      .finally(() => this.room.changed('soon'))
      .catch(() => {});
  }

  expire(): void {
    this.isFresh = false;
  }

  rows(columns: number): string[] {
    const { all, trouble, room } = this;
    const { palette } = room;
    const wrap = (text: string): string[] => wrapParagraph(text, columns);
    if (trouble !== undefined) return wrap(`△ ${trouble}`).map(palette.attention);
    if (!all) return this.isFresh ? [palette.quiet(t('Looking for agent CLIs…'))] : [];
    const { providers } = room.settings.current();
    const names = all.flatMap(({ provider, path }) => {
      if (path === undefined) return [];
      return providers[provider]?.enabled === false ? t('{name} (turned off)', { name: provider }) : provider;
    });
    if (names.length > 0) return wrap(t('Agent CLIs found: {names}', { names: names.join(', ') }));
    const commands = all.flatMap(({ isHost, install }) => (isHost && /npm install -g \S*\w/.exec(install)?.[0]) || []);
    return [
      ...wrap(`△ ${t('No agent CLI is on your PATH. Install one, and log in:')}`).map(palette.attention),
      ...commands.map((command) => `  ${palette.accent(label(command, columns - 2))}`),
    ];
  }
}
