import { messageOf } from '../../protocol/refusal.ts';
import type { ProviderCard } from '../../protocol/roster.ts';
import type { Room } from '../room.ts';

/** A cached version older than this is fetched again the next time that the roster opens. */
const versionLastsMs = 10 * 60_000;

/** The supervisor's information on the providers. No requests are made while the roster is out of view. */
export class ProviderWatch {
  cards: ProviderCard[] = [];
  problem?: string;
  private readonly versions = new Map<string, { version?: string; at: number }>();
  private openedAt?: number;
  private isLoading = false;
  private isOutdated = false;
  private isLookingUp = false;

  constructor(private readonly room: Room) {}

  /** The CLI's version, or `…` while it is being looked up. */
  versionOf(card: ProviderCard): string {
    const known = this.versions.get(keyOf(card));
    return known ? (known.version ?? '') : this.canBeAsked(card) ? '…' : '';
  }

  open(): void {
    if (this.openedAt !== undefined) return;
    this.openedAt = Date.now();
    this.refresh();
  }

  close(): void {
    this.openedAt = undefined;
  }

  refresh(): void {
    this.isOutdated = true;
    if (!this.isLoading) void this.load();
  }

  /** A request would start the supervisor, which the person may have stopped on purpose. */
  private get mayAsk(): boolean {
    return this.openedAt !== undefined && this.room.state.link.state === 'connected';
  }

  private async load(): Promise<void> {
    this.isLoading = true;
    while (this.isOutdated && this.mayAsk) {
      this.isOutdated = false;
      try {
        this.cards = await this.room.link.request('providers', {});
        this.problem = undefined;
      } catch (error) {
        this.problem = messageOf(error);
      }
      this.room.changed('soon');
    }
    this.isLoading = false;
    if (!this.isLookingUp) void this.lookUpVersions();
  }

  /** Looks up one version at a time, because a CLI can take seconds of CPU to print its version. */
  private async lookUpVersions(): Promise<void> {
    this.isLookingUp = true;
    for (let card = this.nextToAsk(); card; card = this.nextToAsk()) {
      const { provider } = card;
      const { version } = await this.room.link.request('provider_version', { provider }).catch(() => ({ version: '' }));
      this.versions.set(keyOf(card), { version, at: Date.now() });
      this.room.changed('soon');
    }
    this.isLookingUp = false;
  }

  private nextToAsk(): ProviderCard | undefined {
    const oldest = (this.openedAt ?? 0) - versionLastsMs;
    const isDue = (card: ProviderCard): boolean => (this.versions.get(keyOf(card))?.at ?? -Infinity) < oldest;
    return this.mayAsk ? this.cards.find((card) => this.canBeAsked(card) && isDue(card)) : undefined;
  }

  private canBeAsked({ provider, path }: ProviderCard): boolean {
    return path !== undefined && this.room.settings.current().providers[provider]?.enabled !== false;
  }
}

const keyOf = ({ provider, path }: ProviderCard): string => `${provider} ${path}`;
