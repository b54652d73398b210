// Which folder another process works in, and which files it has open.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readdir, readFile, readlink } from 'node:fs/promises';

export interface ProcessFiles {
  cwd?: string;
  paths: string[];
}

const none: ProcessFiles = { paths: [] };

async function fromProc(pid: number): Promise<ProcessFiles> {
  try {
    const [cwd, numbers] = await Promise.all([readlink(`/proc/${pid}/cwd`), readdir(`/proc/${pid}/fd`)]);
    const paths = await Promise.all(numbers.map((number) => readlink(`/proc/${pid}/fd/${number}`).catch(() => '')));
    return { cwd, paths };
  } catch (error) {
    const status = await readFile(`/proc/${pid}/status`, 'utf8').catch(() => '');
    const isOwnUser = /^Uid:\s+(\d+)/m.exec(status)?.[1] === String(process.getuid?.());
    if (isOwnUser && (error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    return none;
  }
}

function fromLsof(pid: number): Promise<ProcessFiles> {
  const options = { env: { PATH: '/usr/sbin:/usr/bin', LC_ALL: 'en_US.UTF-8' }, timeout: 5000, maxBuffer: Infinity };
  return new Promise((resolve, reject) =>
    execFile('lsof', ['-n', '-P', '-w', '-p', `${pid}`, '-F', 'fn'], options, (error, stdout) => {
      // It exits with 1 when it finds nothing.
      if (error && error.code !== 1) return reject(new Error(error.message));
      resolve({ cwd: /^fcwd\nn(.*)/m.exec(stdout)?.[1], paths: stdout.match(/(?<=^n).*/gm) ?? [] });
    }),
  );
}

/** A process that has exited, or that belongs to another user, has no files. Any other failure rejects. */
export const filesOf = existsSync('/proc/self/stat') ? fromProc : fromLsof;
