import { messageOf, Refusal } from '../../../protocol/refusal.ts';
import type { SeatRequest } from '../../provider.ts';
import { clientInfo } from '../client-info.ts';
import type { JsonRpc } from '../json-rpc.ts';
import { lockedReadOnly, sealedReadOnly, withPromptRules } from './allow-rules.ts';
import { greetingSchema, threadReplySchema, type Opened } from './messages.ts';
import { readOwnSettings } from './own-settings.ts';

export interface Policy {
  approvalPolicy: 'untrusted' | 'on-request' | 'never';
  approvalsReviewer: 'user' | 'auto_review';
  sandbox: 'read-only' | 'workspace-write' | 'danger-full-access';
}

export interface OpenThread extends Opened {
  /** Codex runs every command in its read-only sandbox, even a command that was allowed. */
  isLocked?: boolean;
  warning?: string;
}

/** Does the handshake and opens the thread. Below the tier `full`, the person's settings cannot approve any call. */
export async function openThread(rpc: JsonRpc, request: SeatRequest, policy: Policy): Promise<OpenThread> {
  const { model, effort, resume, forkOf, access, tempFolders } = request;
  const { platformOs } = await rpc.request(
    'initialize',
    { clientInfo, capabilities: { experimentalApi: true } },
    greetingSchema,
  );
  rpc.channel.write({ method: 'initialized' });

  const isGuarded = policy.approvalPolicy === 'untrusted' || policy.sandbox === 'read-only';
  const own = isGuarded ? await readOwnSettings(rpc, request).catch(unreadable) : undefined;

  // Do not pass the project as `cwd`: Codex would mark it as trusted in the person's own config.toml.
  const open = async (settings: object, config: object): Promise<OpenThread> => {
    const params = {
      ...policy,
      model,
      // A fork is the exception: without `cwd` it would work in its parent's folder.
      cwd: forkOf && request.cwd,
      ...settings,
      config: { model_reasoning_effort: effort, ...own?.overrides, ...config },
    };
    const threadId = forkOf?.sessionId ?? resume;
    const opened = await (threadId === undefined
      ? rpc.request('thread/start', params, threadReplySchema)
      : rpc.request(
          forkOf ? 'thread/fork' : 'thread/resume',
          { ...params, threadId, excludeTurns: true },
          threadReplySchema,
        ));
    if (resume !== undefined && resume.toLowerCase() !== opened.thread.id) {
      throw new Error(`Codex opened another thread instead of ${resume}.`);
    }
    return { ...opened, warning: own?.warning };
  };

  const openWithoutAllowRules = (settings: object = {}, config: object = {}): Promise<OpenThread> => {
    if (!own?.rules.length) return open(settings, config);
    // Codex finds a project's settings by walking up from the folder that a thread opens in.
    const { cwd, rules, hasProjectLayer } = own;
    return withPromptRules(rpc, rules, hasProjectLayer ? cwd : (tempFolders[0] ?? cwd), async (folder) => {
      const opened = await open(
        { ...settings, cwd: folder, environments: [{ environmentId: 'local', cwd }] },
        { ...config, projects: { [folder]: { trust_level: 'trusted' } } },
      );
      await rpc.request('thread/settings/update', { threadId: opened.thread.id, cwd });
      return opened;
    });
  };
  if (access === 'write' || request.sandbox) return openWithoutAllowRules();

  // An administrator may forbid other profiles, and an older Codex ignores them.
  const inProfile = { sandbox: undefined, permissions: sealedReadOnly.name };
  const isInProfile = (opened?: Opened): boolean => opened?.activePermissionProfile?.id === sealedReadOnly.name;
  // Allowing a command is harmless only in the locked profile, so only that profile lets Codex ask.
  // The locked profile has been tested only on Linux.
  const locking = platformOs === 'linux' ? lockedReadOnly(rpc) : undefined;
  const locked = await locking?.then((config) => openWithoutAllowRules(inProfile, config)).catch(() => undefined);
  if (locked && isInProfile(locked)) return { ...locked, isLocked: true };

  const unasked = { approvalPolicy: 'never' };
  // Prompt rules work too, but they stop an allowed `git diff` as well.
  const sealing = own?.rules.length ? open({ ...unasked, ...inProfile }, sealedReadOnly.settings) : undefined;
  const sealed = await sealing?.catch(() => undefined);
  const opened = sealed ?? (await openWithoutAllowRules(unasked));
  // A thread that is already open keeps its sandbox.
  const isReadOnly = sealed ? isInProfile(sealed) : !locked || opened.sandbox?.type === 'readOnly';
  if (isReadOnly) return opened;
  throw new Error('This Codex cannot keep a task read-only. Upgrade it.');
}

function unreadable(error: unknown): never {
  if (error instanceof Refusal) throw new Error(`${error.message} ${error.next}`);
  throw new Error(`Codex's settings could not be checked for allow rules: ${messageOf(error)}`);
}
