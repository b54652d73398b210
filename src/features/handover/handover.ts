import pLimit from 'p-limit';
import type { Caller } from '../../core/caller.ts';
import type { Flows } from '../../core/flows/flows.ts';
import type { Events } from '../../core/tasks/events.ts';
import type { Prompts } from '../../core/tasks/prompts.ts';
import type { Waits } from '../../core/waits/waits.ts';
import type { Workspaces } from '../../core/workspaces.ts';
import { uniqueMatch } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { HandoverReply, Offer } from '../../protocol/replies.ts';
import type { Params } from '../../protocol/requests.ts';
import { newestMeetings } from '../../store/meetings.ts';
import type { Database } from '../../store/sqlite.ts';
import { newestWork } from '../../store/tasks.ts';
import { offeredWorkspaces, saveWorkspace, workspacesByPrefix, type Workspace } from '../../store/workspaces.ts';
import { cutToJsonBytes, takeJsonBytes } from '../../text/bytes.ts';
import { maskFor } from '../../text/mask.ts';
import { titleFrom } from '../../text/title.ts';
import { conversationOf } from '../history/conversations.ts';

const meetingsShown = 10;

/** Moves a workspace to another boss. All its work is filed under the workspace, so only the owner changes. */
export class Handover {
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly database: Database,
    private readonly workspaces: Workspaces,
    private readonly prompts: Prompts,
    private readonly flows: Flows,
    private readonly waits: Waits,
    private readonly events: Events,
  ) {}

  act(caller: Caller, request: Params<'handover'>): Promise<HandoverReply> {
    const { release, workspace_id, note, title, cwd, max_bytes = Infinity } = request;
    if (!release && (note ?? title ?? cwd) !== undefined)
      throw new Refusal('invalid_argument', 'note, title and cwd describe an offer.', {
        next: 'Pass release: true with them.',
      });
    return this.oneAtATime(async () => {
      const named = workspace_id !== undefined && release === false && (await this.find(workspace_id).catch(() => {}));
      if (named && (await this.isClaim(caller, named))) return this.claim(caller, named, max_bytes);
      if (release !== undefined) return this.offer(caller, await this.offerable(caller, workspace_id), request);
      if (workspace_id !== undefined) return this.claim(caller, await this.find(workspace_id), max_bytes);
      const offered = await offeredWorkspaces(this.database);
      const waiting = offered.map((workspace) => offerOf(workspace, Math.max(300, max_bytes / offered.length / 2)));
      return { waiting: takeJsonBytes(waiting, max_bytes - 100) };
    });
  }

  /**
   * Models often add `release: false` to a claim. It withdraws an offer only if it comes from the workspace's current
   * or previous boss. From any other boss it is a claim.
   */
  private async isClaim(caller: Caller, workspace: Workspace): Promise<boolean> {
    const { workspaces } = this;
    const own = [await workspaces.of(caller), workspaces.movedFrom(caller)];
    return caller.kind === 'boss' && !own.includes(workspace);
  }

  /** The person may offer any workspace, as when its boss's chat is gone. */
  private async offerable(caller: Caller, id: string | undefined): Promise<Workspace> {
    const { workspaces } = this;
    const own = await workspaces.of(caller);
    if (id === undefined || id === own.id) return own;
    const workspace = await this.find(id);
    await workspaces.checkMayActOn(caller, { id: `Workspace ${workspace.id}`, workspace_id: workspace.id });
    return workspace;
  }

  private async offer(
    caller: Caller,
    workspace: Workspace,
    { release, note, title, cwd }: Params<'handover'>,
  ): Promise<HandoverReply> {
    const { database } = this;
    if (!release && !workspace.offer) return { workspace_id: workspace.id, status: 'yours' };
    const mask = maskFor(caller.env);
    const [last] = await newestWork(database, 1, workspace.id);
    const offer = {
      at: Date.now(),
      note: note === undefined ? workspace.offer?.note : mask(note),
      cwd: cwd ?? last?.cwd,
    };
    // Change the object before the write: a dispatch during the write also stores the workspace.
    const before = { offer: workspace.offer, title: workspace.title };
    workspace.offer = release ? offer : undefined;
    if (title?.trim()) workspace.title = titleFrom(title, mask);
    await database.write([saveWorkspace(workspace)]).catch((error: unknown) => {
      Object.assign(workspace, before);
      throw error;
    });
    return { workspace_id: workspace.id, title: workspace.title, status: release ? 'released' : 'withdrawn' };
  }

  private async claim(caller: Caller, workspace: Workspace, maxBytes: number): Promise<HandoverReply> {
    const { database, workspaces, prompts, waits, events } = this;
    if (caller.kind !== 'boss')
      throw new Refusal('unsupported', 'Only a boss claims a workspace.', {
        next: 'The person can already act in every workspace.',
      });
    const own = await workspaces.of(caller);
    const offer = offerOf(workspace, maxBytes / 2);
    if (own !== workspace) {
      // Pause the flows, so that a meeting which this chat is opening is stored entirely before or after the claim.
      await this.flows.whilePaused(async () => {
        await this.checkMayClaim(own, workspace);
        await workspaces.transfer(workspace, caller, own);
      });
      events.emit('handed_over', workspace.id, [...prompts.open.values()]);
    }
    const meetings = await newestMeetings(database, meetingsShown, workspace.id);
    return {
      status: own === workspace ? 'yours' : 'claimed',
      ...offer,
      conversations: [workspace, ...meetings].map(conversationOf),
      pending_ids: takeJsonBytes([...waits.liveIn(workspace.id).keys()], maxBytes / 10),
      unreceived: await waits.unreceived(workspace.id),
    };
  }

  private async checkMayClaim(own: Workspace, workspace: Workspace): Promise<void> {
    const { database, waits } = this;
    if (!workspace.offer) {
      throw new Refusal(
        'not_offered',
        `Workspace ${workspace.id} is not offered. If it was, another chat claimed it first.`,
        {
          next: `Its boss can offer it with release: true, and the person with \`seatmux handover ${workspace.id}\`.`,
        },
      );
    }
    const work = await Promise.all([newestWork(database, 1, own.id), newestMeetings(database, 1, own.id)]);
    // Those reads miss a task that was accepted meanwhile, so check the live tasks too.
    if (work.flat().length === 0 && waits.liveIn(own.id).size === 0) return;
    throw new Refusal('workspace_in_use', 'This chat has dispatched work of its own, and a chat has one workspace.', {
      next: 'Claim it from a new chat.',
    });
  }

  private async find(prefix: string): Promise<Workspace> {
    const { database, workspaces } = this;
    return workspaces.known(uniqueMatch(await workspacesByPrefix(database, prefix.toLowerCase()), 'workspace', prefix));
  }
}

function offerOf({ id, title, host, offer }: Workspace, noteBytes: number): Offer {
  return {
    workspace_id: id,
    title,
    from_host: host,
    cwd: offer?.cwd,
    released: offer && new Date(offer.at).toISOString(),
    note: offer?.note && cutToJsonBytes(offer.note, noteBytes),
  };
}
