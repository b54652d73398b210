import { messageOf } from '../../../protocol/refusal.ts';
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

/** Shakes hands and opens the thread. Below the tier `full`, nothing in the person's settings approves for it. */
export async function openThread(
  rpc: JsonRpc,
  request: SeatRequest,
  policy: Policy,
): Promise<Opened & { warning?: string }> {
  const { model, effort, resume, access, tempFolders } = request;
  await rpc.request('initialize', { clientInfo, capabilities: { experimentalApi: true } });
  rpc.channel.write({ method: 'initialized' });

  const isGuarded = policy.approvalPolicy === 'untrusted' || policy.sandbox === 'read-only';
  const own = isGuarded ? await readOwnSettings(rpc, request).catch(unreadable) : undefined;

  // No `cwd` of the project's: given one, Codex marks it as trusted in the person's own config.toml.
  const open = async (settings: object = {}, config: object = {}): ReturnType<typeof openThread> => {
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
    return { ...opened, warning: own?.warning };
  };
  if (!own?.rules.length) return open();

  if (access === 'read') {
    const { name, settings } = sealedReadOnly;
    // An administrator may forbid other profiles. Prompt rules work too, but they stop an allowed `git diff` as well.
    const opened = await open({ sandbox: undefined, permissions: name }, settings).catch(() => undefined);
    if (opened?.activePermissionProfile?.id === name) return opened;
    if (opened) throw new Error('This Codex cannot keep its allow rules from writing in a read-only task. Upgrade it.');
  }

  // Codex finds a project's settings by walking up from the folder that a thread opens in.
  const { cwd, rules, hasProjectLayer } = own;
  return withPromptRules(rpc, rules, hasProjectLayer ? cwd : (tempFolders[0] ?? cwd), async (folder) => {
    const opened = await open(
      { cwd: folder, environments: [{ environmentId: 'local', cwd }] },
      { projects: { [folder]: { trust_level: 'trusted' } } },
    );
    await rpc.request('thread/settings/update', { threadId: opened.thread.id, cwd });
    return opened;
  });
}

function unreadable(error: unknown): never {
  throw new Error(`Codex's settings could not be checked for allow rules: ${messageOf(error)}`);
}
