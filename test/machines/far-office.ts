import { onTestFinished } from 'vitest';
import { office } from '../support/office.ts';
import { sandbox } from '../support/sandbox.ts';
import { startSshd } from '../support/sshd.ts';

/**
 * An office with the machine `big`. That machine is a second sandbox, reached through real OpenSSH or through `env`.
 */
export async function farOffice(kind: 'ssh' | 'env', { machine = {}, settings = {}, passphrase, hostKeys } = {}) {
  const far = await sandbox();
  const sshd = kind === 'ssh' ? await startSshd(far, { passphrase }) : undefined;
  onTestFinished(() => sshd?.stop());
  const via = sshd?.via(hostKeys) ?? ['env', ...Object.entries(far.env).map(([name, value]) => `${name}=${value}`)];
  const opened = await office({ ...settings, machines: { big: { via, ...machine }, ...settings.machines } });
  return { ...opened, far, sshd, via, there: { machine: 'big', cwd: far.project } };
}

export const unasked = { providers: { scripted: { tier: 'full' } } };
