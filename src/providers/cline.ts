import * as z from 'zod';
import { checkEffort, joinedFlags } from './launching.ts';
import { usualAbilities, type Provider } from './provider.ts';
import { clineSessions } from './sessions/cline.ts';
import { clineDialect } from './wire/acp/cline-dialect.ts';
import { AcpThread } from './wire/acp/thread.ts';

const install = 'npm install -g cline';
const efforts = ['none', 'low', 'medium', 'high', 'xhigh'];

export const cline: Provider = {
  id: 'cline',
  command: ['cline'],
  advice: {
    install: `Install Cline: ${install}.`,
    login: 'Have the person run `cline auth`, or set CLINE_PROVIDER and CLINE_API_KEY.',
  },
  about: {
    name: 'Cline',
    tried: '3.0.76',
    unasked: "Searches its folder, reads skills, and runs the person's hooks and plugins.",
  },
  abilities: { ...usualAbilities, readOnly: 'enforced', questions: false, usage: 'none' },
  settingsPaths: {
    folders: ['.cline', '.clinerules/hooks'],
    inHome: ['Documents/Cline'],
    movedBy: [
      'CLINE_DIR',
      'CLINE_DATA_DIR',
      'CLINE_HOOKS_DIR',
      'CLINE_GLOBAL_SETTINGS_PATH',
      'CLINE_MCP_SETTINGS_PATH',
    ],
  },
  variables: { prefixes: ['CLINE_'], usual: ['CLINE_API_KEY'], hostMarker: /^CLINE_RUN_AS_HUB_DAEMON$/ },
  sessions: clineSessions,
  options: z.strictObject({}),
  ownCode: ({ HOME, CLINE_DIR = `${HOME}/.cline` }) => [
    ...[CLINE_DIR, '.cline'].flatMap((folder) => [`${folder}/hooks`, `${folder}/plugins`]),
    ...[`${HOME}/Documents/Cline/Hooks`, `${HOME}/Documents/Cline/Plugins`, '.clinerules/hooks'],
  ],
  launch({ tier, access, effort }) {
    checkEffort('Cline', effort, efforts);
    const choices = { 'auto-approve': String(tier === 'full' && access === 'write'), thinking: effort };
    return {
      args: ['--acp', ...joinedFlags(choices)],
      env: {
        // Otherwise the thread may run in Cline's shared daemon, where its commands would outlive the seat.
        CLINE_SESSION_BACKEND_MODE: 'local',
        // An auto-update would run in the background of the seat, and be killed half done when the seat ends.
        CLINE_NO_AUTO_UPDATE: '1',
      },
    };
  },
  // The `--thinking` flag has already set the effort.
  connect: (pipes, request, emit) =>
    new AcpThread(pipes, { ...request, effort: undefined }, emit, {
      ...clineDialect,
      oldest: { advice: `Update Cline: ${install}.` },
      onlyReads: request.access === 'read',
      relaysCommands: true,
    }),
};
