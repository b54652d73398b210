import { newId } from '../protocol/ids.ts';
import { Refusal, writeFailed } from '../protocol/refusal.ts';
import type { Database, Statement } from '../store/sqlite.ts';
import { dropWorkspace, saveWorkspace, workspaceByOwner, workspacesById, type Workspace } from '../store/workspaces.ts';
import type { Mask } from '../text/mask.ts';
import { titleFrom } from '../text/title.ts';
import { hostOf, type Caller } from './caller.ts';

/** A workspace's tasks are one conversation, so its id is also their `conversation_id`. */
export class Workspaces {
  private readonly byOwner = new Map<string, Promise<Workspace>>();
  /** One object per workspace, so that nobody can store an owner that a handover has replaced. */
  private readonly byId = new Map<string, Workspace>();
  /** Workspaces that were handed over, keyed by previous owner. */
  private readonly moved = new Map<string, Workspace>();

  constructor(private readonly database: Database) {}

  /** The caller's workspace. A new workspace is stored with its first task. Scripts use the person's. */
  of(caller: Caller): Promise<Workspace> {
    const owner = ownerName(caller);
    let workspace = this.byOwner.get(owner);
    if (!workspace) {
      const now = Date.now();
      workspace = workspaceByOwner(this.database, owner).then((stored) =>
        this.known(stored ?? { id: newId(), owner, host: hostOf(caller), created_at: now, updated_at: now }),
      );
      workspace.catch(() => this.byOwner.delete(owner));
      this.byOwner.set(owner, workspace);
    }
    return workspace;
  }

  /** Checks no rights: anybody may read any workspace. */
  async find(id: string): Promise<Workspace> {
    const found = this.byId.get(id) ?? (await workspacesById(this.database, [id]))[0];
    if (found) return this.known(found);
    throw new Refusal('not_found', `No conversation has the id ${JSON.stringify(id)}.`, {
      next: 'Omit conversation_id to use your own, or look it up with `list`.',
    });
  }

  /**
   * A boss may act only in its own workspace, and the person in any. `command` is the shell command that the refusal
   * suggests for the person.
   */
  async checkMayActOn(
    caller: Caller,
    { id, workspace_id }: { id: string; workspace_id: string },
    command?: string,
  ): Promise<void> {
    if (caller.kind !== 'boss' || workspace_id === (await this.of(caller)).id) return;
    const ways = [
      command && `The person can do this with \`${command}\`.`,
      `To take the work over, claim it with the \`handover\` tool once that chat offers it, or the person does with \`seatmux handover ${workspace_id}\`.`,
      'You may read it with read_conversation.',
    ]
      .filter(Boolean)
      .join(' ');
    if (this.movedFrom(caller)?.id !== workspace_id)
      throw new Refusal('not_yours', `${id} belongs to another chat.`, {
        next: `If you started it, pass the manager_session_id that you used then. ${ways}`,
      });
    throw new Refusal('not_yours', `${id} went to another chat with the handover of your workspace.`, {
      next: `Leave it to that chat. ${ways}`,
    });
  }

  /** Records new work in a workspace. The first title becomes the workspace's title. */
  use(workspace: Workspace, title: string | undefined, mask: Mask): Statement {
    this.moved.delete(workspace.owner);
    workspace.updated_at = Date.now();
    if (title?.trim()) workspace.title ??= titleFrom(title, mask);
    return saveWorkspace(workspace);
  }

  /** Gives a workspace to a chat, replacing the chat's empty workspace. If the write fails, nothing changes. */
  async transfer(workspace: Workspace, to: Caller, empty: Workspace): Promise<void> {
    const before = { ...workspace };
    const owner = ownerName(to);
    // Update memory before the write, because a dispatch during the write stores the workspace too.
    this.byOwner.delete(before.owner);
    this.moved.set(before.owner, workspace).delete(owner);
    this.byOwner.set(owner, Promise.resolve(workspace));
    Object.assign(workspace, { owner, host: hostOf(to), offer: undefined, updated_at: Date.now() });
    await this.database.write([...dropWorkspace(empty.id), saveWorkspace(workspace)]).catch((error: unknown) => {
      Object.assign(workspace, before);
      this.moved.delete(before.owner);
      this.byOwner.set(before.owner, Promise.resolve(workspace)).set(owner, Promise.resolve(empty));
      throw writeFailed('The handover could not be stored', error);
    });
    this.byId.delete(empty.id);
  }

  /** The workspace that this caller lost in a handover. Forgotten when the caller starts new work, or on a restart. */
  movedFrom(caller: Caller): Workspace | undefined {
    return this.moved.get(ownerName(caller));
  }

  known(workspace: Workspace): Workspace {
    const known = this.byId.get(workspace.id) ?? workspace;
    this.byId.set(known.id, known);
    return known;
  }
}

export function ownerName(caller: Caller): string {
  return caller.kind === 'boss' ? `boss:${caller.id}` : 'user';
}
