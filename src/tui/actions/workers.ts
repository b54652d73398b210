import { messageOf } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { MembersReply } from '../../protocol/roster.ts';
import type { Access } from '../../protocol/task.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import type { Option } from '../sheets/fields.ts';
import { check, openForm, type FormOptions } from '../sheets/form.ts';

/** A provider or a post that a new seat can be given to. */
export interface Worker {
  /** Its name in a form. */
  name: string;
  request: Pick<Params<'start'>, 'provider' | 'seat'>;
  /** The provider's id. For a post, the provider that holds it. */
  provider?: string;
  /** The model that it uses when none is named, if the settings name one. */
  model?: string;
  /** Set for a post, whose access is fixed. */
  access?: Access;
}

/**
 * The workers that are available now. A form opens at once and loads them afterwards, so that text typed meanwhile goes
 * into the form and does not trigger the room's keys.
 */
export class Workers {
  private all: Worker[] = [];
  /** The text to show while the list is empty. */
  private lack = '…';

  constructor(private readonly room: Room) {}

  async load(): Promise<void> {
    try {
      const latest = this.room.state.newestFirst.find(
        ({ workspace, meeting, part_of }) => !workspace.host && !meeting && !part_of,
      )?.provider;
      const found = workersIn(await this.room.link.request('members', {}));
      this.all = found.toSorted((one, other) => Number(other.name === latest) - Number(one.name === latest));
      this.lack = t('No agent CLI was found. Run `seatmux doctor`.');
    } catch (error) {
      this.lack = messageOf(error);
    }
    this.room.changed();
  }

  options(fits: (worker: Worker) => boolean = () => true): Option<string>[] | string {
    return this.all.length > 0 ? this.all.filter(fits).map(({ name }) => [name, name]) : this.lack;
  }

  /** The provider or the post behind a name in a form. */
  idOf(name: string): string {
    const { provider, seat } = this.named(name)?.request ?? {};
    const id = provider ?? seat;
    check(id, t('{name} is not available now.', { name }));
    return id;
  }

  /** The chosen worker. Loads the list first if the form was sent before it arrived. */
  async chosenIn(choice: { value: string | undefined }): Promise<Worker> {
    if (this.all.length === 0) await this.load();
    const worker = this.named(choice.value);
    check(worker, this.lack);
    return worker;
  }

  named(name: string | undefined): Worker | undefined {
    return this.all.find((worker) => worker.name === name);
  }
}

/** Opens a draft form that offers the workers, and reloads their list. */
export function openWorkerForm(room: Room, name: string, optionsFor: (workers: Workers) => FormOptions): void {
  const form = openForm(room, name, () => {
    const workers = new Workers(room);
    return Object.assign(optionsFor(workers), { workers });
  });
  void form.workers.load();
}

export function accessOptions(first: Access, fixed?: Access): Option<Access>[] | string {
  const words = { write: t('may write'), read: t('read-only') };
  if (fixed) return words[fixed];
  const order: Access[] = first === 'read' ? ['read', 'write'] : ['write', 'read'];
  return order.map((access) => [access, words[access]]);
}

function workersIn({ members, permissions, orchestration, review }: MembersReply): Worker[] {
  const able = members.filter(
    ({ provider, error, cooldown, modes }) =>
      !error && !cooldown && provider in permissions && modes?.[0] !== 'discussion',
  );
  const providers = [...new Set(able.map(({ provider }) => provider))].map((provider): Worker => {
    const usual = able.find(
      (member) => member.provider === provider && (member.default === true || member.default?.includes('task')),
    )?.model;
    return {
      name: provider,
      request: { provider },
      provider,
      model: usual === '*' ? undefined : usual,
    };
  });
  const posts = Object.entries({
    ...orchestration.seats,
    ...review,
    'image-generator': orchestration.image_generation,
  });
  return [
    ...providers,
    ...posts.flatMap(([seat, post]): Worker[] => {
      if (!post || post.available === false) return [];
      const { provider, model, access } = post;
      return [{ name: `${seat} (${provider})`, request: { seat }, provider, model, access }];
    }),
  ];
}
