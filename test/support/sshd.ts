import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { shellWord } from '../../src/text/shell-word.ts';

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** OpenSSH's server on loopback, with keys of its own. A login gets the sandbox `far`, and nothing of the real user's. */
export async function startSshd(far, { passphrase = '' } = {}) {
  const file = (name) => join(far.root, name);
  const keygen = (name, phrase) => execa('ssh-keygen', ['-q', '-t', 'ed25519', '-N', phrase, '-f', file(name)]);
  const [port] = await Promise.all([freePort(), keygen('host', ''), keygen('user', passphrase)]);
  const env = Object.entries(far.env).map(([name, value]) => shellWord(`${name}=${value}`));
  // Like a real login shell, this script parses the command again and prints a greeting.
  const login = `echo Welcome; cd "$HOME"; exec env -i ${env.join(' ')} /bin/sh -c "$SSH_ORIGINAL_COMMAND"`;
  writeFileSync(file('login'), login);
  writeFileSync(
    file('sshd_config'),
    `ListenAddress 127.0.0.1:${port}
     HostKey ${file('host')}
     AuthorizedKeysFile ${file('user.pub')}
     AuthenticationMethods publickey
     PidFile none
     StrictModes no
     PermitUserRC no
     SetEnv HOME=${far.home}
     ForceCommand exec /bin/sh ${file('login')}`,
  );
  // When run as root, sshd needs this folder, which its system service normally creates.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const sshd = spawn('/usr/sbin/sshd', ['-D', '-e', '-f', file('sshd_config')], { env: {} });
  let log = '';
  await new Promise((resolve, reject) => {
    sshd.stderr.on('data', (chunk) => (log += chunk).includes('Server listening') && resolve());
    sshd.on('error', reject).on('exit', () => reject(new Error(`sshd ended: ${log}`)));
  });
  const via = (hostKeys = 'accept-new') => [
    ...['ssh', '-F', '/dev/null', '-p', `${port}`, '-i', file('user')],
    ...['IdentitiesOnly=yes', `UserKnownHostsFile=${file('known_hosts')}`, `StrictHostKeyChecking=${hostKeys}`].flatMap(
      (option) => ['-o', option],
    ),
    '127.0.0.1',
  ];
  return { via, pid: sshd.pid, logins: () => log.split('Accepted publickey').length - 1, stop: () => void sshd.kill() };
}
