import * as z from 'zod';
import { anyCase, section } from './forgiving.ts';

const path = z
  .string()
  .trim()
  .regex(/^(\/|~\/|~$)[^\0*?[\]]*$/, 'give an absolute path that begins with "/" or "~/", and has no wildcard');
const paths = z.array(path, 'expected a list, such as ["~/.npm"]').default([]);

const host = anyCase(
  z
    .string()
    .regex(
      /^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:.]+\])(:\d{1,5})?$/,
      'give a host alone, such as "example.com", "*.example.com" or "127.0.0.1:8080", with no "https://" or path',
    ),
);

export const sandboxSchema = section({
  write: paths.describe('Extra folders that commands in the sandbox may write to, such as `~/.npm`.'),
  read: paths.describe(
    'Credential files that the sandbox normally hides, but that its commands may read, such as `~/.npmrc`.',
  ),
  hosts: z
    .array(host, 'expected a list, such as ["example.com"]')
    .default([])
    .describe(
      'Network hosts that commands in the sandbox may reach without asking. `*.` covers subdomains, and `:PORT` allows only that port.',
    ),
  unix_sockets: z
    .boolean()
    .default(false)
    .describe(
      'Lets commands in the sandbox use Unix sockets. A command can then escape the sandbox through tmux or Docker.',
    ),
}).prefault({});
export type SandboxSettings = z.infer<typeof sandboxSchema>;
