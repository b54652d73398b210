// A command that matches one of the person's allow rules runs without a prompt and outside Codex's sandbox, whatever
// the policy. The app-server cannot turn that off, and the person's forbid rules have to keep working.
// This file has the two workarounds: a permission profile, and prompt rules that override the allow rules.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path/posix';
import type { JsonRpc } from '../json-rpc.ts';
import { folderSchema } from './messages.ts';

/** If a profile denies any path, even one that does not exist, Codex runs every command inside the sandbox. */
export const sealedReadOnly = {
  name: 'seatmux-read',
  settings: {
    'permissions.seatmux-read.extends': ':read-only',
    'permissions.seatmux-read.filesystem./seatmux-sealed': 'deny',
  },
};

/**
 * A stricter profile under the same name. Under `sealedReadOnly`, allowing a request to leave the sandbox makes the
 * disk writable, and that request can look like any other. Codex never widens a profile that denies the root, so this
 * profile denies the root and allows reading each top-level folder.
 */
export async function lockedReadOnly(rpc: JsonRpc): Promise<object> {
  const { entries } = await rpc.request('fs/readDirectory', { path: '/' }, folderSchema);
  // The sandbox has a /proc and a /dev of its own.
  const folders = entries.filter(({ fileName, isDirectory }) => isDirectory && !['proc', 'dev'].includes(fileName));
  const readable = Object.fromEntries(folders.map(({ fileName }) => [`/${fileName}`, 'read']));
  return { [`permissions.${sealedReadOnly.name}.filesystem`]: { ':root': 'deny', ':minimal': 'read', ...readable } };
}

export const overruledReason = 'an allow rule does not count in this seat';

/** A rules file is a Starlark program. In its copy, this function takes the place of `prefix_rule`. */
const askInstead = `def seatmux_rule(pattern, decision = None, *args, **kwargs):
    if decision in (None, "allow"):
        prefix_rule(pattern = pattern, decision = "prompt", justification = "${overruledReason}")
`;

/**
 * Among the rules that match a command, the strictest wins. This calls `open` with a folder whose `.codex` has a prompt
 * rule for each allow rule. Codex reads rules only when a thread opens, so the folder is removed straight afterwards.
 */
export async function withPromptRules<Opened>(
  rpc: JsonRpc,
  rules: string[],
  parent: string,
  open: (folder: string) => Promise<Opened>,
): Promise<Opened> {
  const folder = join(parent, `.seatmux-${randomUUID()}`);
  const write = (path: string, text: string): Promise<unknown> =>
    rpc.request('fs/writeFile', { path: join(folder, path), dataBase64: Buffer.from(text).toString('base64') });
  await rpc.request('fs/createDirectory', { path: join(folder, '.codex/rules') });
  try {
    // Written first and removed last, so that git never sees a file here.
    await write('.gitignore', '*\n');
    for (const [index, text] of rules.entries()) {
      const copy = askInstead + text.replace(/\bprefix_rule\b/g, 'seatmux_rule');
      await write(`.codex/rules/${String(index).padStart(4, '0')}.rules`, copy);
    }
    return await open(folder);
  } finally {
    for (const path of [join(folder, '.codex'), folder]) await rpc.request('fs/remove', { path });
  }
}
