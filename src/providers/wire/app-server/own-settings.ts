// The parts of the person's Codex settings that would approve a call without a prompt.
// They are read through Codex itself, so seatmux sees the same files as the thread will, on any machine.
import { dirname, join } from 'node:path/posix';
import * as z from 'zod';
import { messageOf, Refusal } from '../../../protocol/refusal.ts';
import type { SeatRequest } from '../../provider.ts';
import { guardsOff, isGuardHook } from '../guard-hooks.ts';
import type { JsonRpc } from '../json-rpc.ts';
import { folderSchema } from './messages.ts';
import { hookCommand } from './sandbox-hook.ts';

export interface OwnSettings {
  /** The seat's folder, as Codex spells it. */
  cwd: string;
  /** The text of each rules file that Codex loads, in its order. */
  rules: string[];
  /** Codex loads settings from a `.codex` folder of the project. */
  hasProjectLayer: boolean;
  /** Per-thread settings that revoke the approvals given by hooks and to MCP servers, and that trust seatmux's hook. */
  overrides: Record<string, unknown>;
  warning?: string;
}

const hookSchema = z.object({
  key: z.string(),
  eventName: z.string(),
  enabled: z.boolean(),
  trustStatus: z.string(),
  command: z.string().nullish(),
  currentHash: z.string().optional(),
});
type Hook = z.infer<typeof hookSchema>;
const hooksSchema = z.object({ data: z.array(z.object({ cwd: z.string(), hooks: z.array(hookSchema) })) });
const tableSchema = z.record(z.string(), z.unknown());
const layersSchema = z.object({
  layers: z.array(
    z.object({
      name: z.object({ file: z.string().optional(), dotCodexFolder: z.string().optional() }),
      config: tableSchema,
      disabledReason: z.string().nullish(),
    }),
  ),
});
const fileSchema = z.object({ dataBase64: z.string() });

export async function readOwnSettings(rpc: JsonRpc, request: SeatRequest): Promise<OwnSettings> {
  const { cwd: seatFolder, access } = request;
  // A Codex that does not know the request has no hooks.
  const listed = await rpc.request('hooks/list', {}, hooksSchema).catch(onlyIf(/unknown variant/));
  const { cwd, hooks } = listed?.data[0] ?? { cwd: seatFolder, hooks: [] };
  const { layers: all } = await rpc.request('config/read', { cwd, includeLayers: true }, layersSchema);
  const layers = all.filter(({ disabledReason }) => !disabledReason).reverse();
  const folders = layers.flatMap(({ name }) => name.dotCodexFolder ?? (name.file ? dirname(name.file) : []));
  const rules = await Promise.all([...new Set(folders)].map((folder) => rulesIn(rpc, join(folder, 'rules'))));

  // Hooks run outside the sandbox, so a formatter among them would write in a read task.
  const unwanted = hooks
    .filter(({ enabled, trustStatus }) => enabled && trustStatus === 'trusted')
    .filter(({ eventName }) => access === 'read' || eventName === 'permissionRequest');
  const overrides = withoutApprovals(layers.map(({ config }) => config)) ?? {};
  const found = { cwd, rules: rules.flat(), hasProjectLayer: layers.some(({ name }) => name.dotCodexFolder) };
  const state = {
    ...Object.fromEntries(unwanted.map(({ key }) => [key, { enabled: false }])),
    ...(request.sandbox && trustInSandboxHook(hooks, request.filesFolder)),
  };
  if (Object.keys(state).length > 0) overrides['hooks.state'] = state;
  if (unwanted.length === 0) return { ...found, overrides };
  const warning =
    access === 'write'
      ? "Codex's PermissionRequest hooks are off in this seat, because they could approve a request without a prompt."
      : unwanted.some(({ eventName }) => isGuardHook(eventName))
        ? guardsOff.text
        : undefined;
  return { ...found, overrides, warning };
}

function trustInSandboxHook(hooks: Hook[], filesFolder: string): object {
  const hook = hooks.find(({ command }) => command === hookCommand(filesFolder));
  if (hook?.currentHash) return { [hook.key]: { enabled: true, trusted_hash: hook.currentHash } };
  throw new Refusal('unsupported', 'The tier `sandbox` needs a hook, and this Codex does not load it.', {
    next: 'Upgrade Codex, take `hooks = false` out of its settings, or use the tier `auto`.',
  });
}

async function rulesIn(rpc: JsonRpc, path: string): Promise<string[]> {
  const folder = await rpc.request('fs/readDirectory', { path }, folderSchema).catch(onlyIf(/\(os error 2\)/));
  const names = folder?.entries.flatMap(({ fileName, isFile }) =>
    isFile && fileName.endsWith('.rules') ? fileName : [],
  );
  const read = (name: string): Promise<string> =>
    rpc
      .request('fs/readFile', { path: join(path, name) }, fileSchema)
      .then(({ dataBase64 }) => Buffer.from(dataBase64, 'base64').toString());
  return Promise.all(names?.sort().map(read) ?? []);
}

/**
 * Turns each `approve` of an MCP server, an app or one of their tools into `auto`, under which only a tool marked
 * read-only runs without a prompt. `layers` has one value from each settings layer, the highest precedence last.
 */
function withoutApprovals(layers: unknown[]): Record<string, unknown> | undefined {
  const tables = layers.map((layer) => tableSchema.safeParse(layer).data ?? {});
  // seatmux's own MCP server needs no change: it lets a seat do nothing but read.
  const keys = new Set(tables.flatMap(Object.keys).filter((key) => key !== 'seatmux'));
  const changes = [...keys].flatMap((key): [string, unknown][] => {
    const values = tables.flatMap((table) => table[key] ?? []);
    const change = key.endsWith('approval_mode') && values.at(-1) === 'approve' ? 'auto' : withoutApprovals(values);
    return change ? [[key, change]] : [];
  });
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}

/** Ignores an error that means "there is none". Rethrows any other, because the settings are then unknown. */
function onlyIf(absence: RegExp): (error: unknown) => undefined {
  return (error) => {
    if (!absence.test(messageOf(error))) throw error;
  };
}
