import * as z from 'zod';
import { anyCase, section } from './forgiving.ts';

const path = z
  .string()
  .trim()
  .regex(/^(\/|~\/|~$)[^\0*?[\]]*$/, 'give a whole path that begins with "/" or "~/", and has no wildcard');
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
  write: paths.describe('Further folders that the tier `sandbox` may write, such as `~/.npm`.'),
  read: paths.describe('Hidden credentials that it may read all the same, such as `~/.npmrc`.'),
  hosts: z
    .array(host, 'expected a list, such as ["example.com"]')
    .default([])
    .describe('Hosts that it may reach unasked. `*.` covers subdomains, and `:PORT` keeps to one port.'),
  unix_sockets: z
    .boolean()
    .default(false)
    .describe('Lets its commands use Unix sockets. A command can then leave the sandbox through tmux or Docker.'),
}).prefault({});
export type SandboxSettings = z.infer<typeof sandboxSchema>;
