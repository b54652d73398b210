import { messageOf, Refusal } from '../../../protocol/refusal.ts';
import type { SeatRequest } from '../../provider.ts';
import { clientInfo } from '../client-info.ts';
import type { JsonRpc } from '../json-rpc.ts';
import { sealedReadOnly, withPromptRules } from './allow-rules.ts';
import { threadReplySchema, type Opened } from './messages.ts';
import { readOwnSettings } from './own-settings.ts';

export interface Policy {
  approvalPolicy: 'untrusted' | 'on-request' | 'never';
  approvalsReviewer: 'user' | 'auto_review';
  sandbox: 'read-only' | 'workspace-write' | 'danger-full-access';
}

const unsealed =
  "This Codex does not show a read task's commands before they run, so `rules.deny` did not apply to them.";

export interface OpenThread extends Opened {
  /** Codex keeps every command in its read-only sandbox, whatever is allowed. */
  isSealed: boolean;
  warning?: string;
}

/** Shakes hands and opens the thread. Below the tier `full`, nothing in the person's settings approves for it. */
export async function openThread(rpc: JsonRpc, request: SeatRequest, policy: Policy): Promise<OpenThread> {
  const { model, effort, resume, access, tempFolders } = request;
  await rpc.request('initialize', { clientInfo, capabilities: { experimentalApi: true } });
  rpc.channel.write({ method: 'initialized' });

  const isGuarded = policy.approvalPolicy === 'untrusted' || policy.sandbox === 'read-only';
  const own = isGuarded ? await readOwnSettings(rpc, request).catch(unreadable) : undefined;

  // No `cwd` of the project's: given one, Codex marks it as trusted in the person's own config.toml.
  const open = async (settings: object, config: object): Promise<OpenThread> => {
    const params = {
      ...policy,
      model,
      ...settings,
      config: { model_reasoning_effort: effort, ...own?.overrides, ...config },
    };
    const opened = await (resume === undefined
      ? rpc.request('thread/start', params, threadReplySchema)
      : rpc.request('thread/resume', { ...params, threadId: resume, excludeTurns: true }, threadReplySchema));
    if (resume !== undefined && resume.toLowerCase() !== opened.thread.id) {
      throw new Error(`Codex opened another thread instead of ${resume}.`);
    }
    return { ...opened, isSealed: opened.activePermissionProfile?.id === sealedReadOnly.name, warning: own?.warning };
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
  const { name, settings } = sealedReadOnly;
  const sealed = await openWithoutAllowRules({ sandbox: undefined, permissions: name }, settings).catch(
    () => undefined,
  );
  if (sealed?.isSealed) return sealed;
  // Without the seal, Codex would run an allowed command again outside. So it is to ask nothing, and deny rules see nothing.
  const plain = await openWithoutAllowRules({ approvalPolicy: 'never' });
  if (!sealed || plain.sandbox?.type === 'readOnly')
    return { ...plain, warning: [plain.warning, unsealed].join(' ').trim() };
  throw new Error('This Codex cannot keep a task read-only. Upgrade it.');
}

function unreadable(error: unknown): never {
  if (error instanceof Refusal) throw new Error(`${error.message} ${error.next}`);
  throw new Error(`Codex's settings could not be checked for allow rules: ${messageOf(error)}`);
}
