import { posix } from 'node:path';
import * as z from 'zod';
import { checkEffort, joinedFlags } from './launching.ts';
import { usualAbilities, type Provider, type SeatEvent, type SeatRequest } from './provider.ts';
import { listOverAcp } from './sessions/acp.ts';
import { copilotDialect } from './wire/acp/copilot-dialect.ts';
import { gateFiles, pluginFolder, screenFiles } from './wire/acp/copilot-gate.ts';
import { AcpThread } from './wire/acp/thread.ts';

const install = 'npm install -g @github/copilot';
const efforts = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];
const noApprovals = { COPILOT_ALLOW_ALL: undefined, COPILOT_ASSISTED_APPROVAL: undefined };

export const copilot: Provider = {
  id: 'copilot',
  command: ['copilot'],
  advice: {
    install: `Install GitHub Copilot CLI: ${install}.`,
    login: 'Have the person run `copilot login`.',
  },
  about: {
    name: 'GitHub Copilot CLI',
    tried: '1.0.102',
    unasked:
      "Reads its folder and the temp folder, starts subagents and runs the person's hooks. seatmux adds a hook that blocks every other call until it is allowed.",
  },
  abilities: {
    ...usualAbilities,
    readOnly: 'enforced',
    restrictedTools: true,
    questions: false,
    images: true,
    listsModels: false,
  },
  settingsPaths: {
    folders: ['.copilot', '.github/hooks', '.github/copilot', '.github/extensions', '.github/agents'],
    files: ['.github/mcp.json', '.github/lsp.json'],
    movedBy: ['COPILOT_HOME'],
  },
  variables: {
    prefixes: ['COPILOT_'],
    usual: ['COPILOT_GITHUB_TOKEN'],
    hostMarker: /^COPILOT_(CLI|AGENT_SESSION_ID|LOADER_PID|RUN_APP|SUPERVISED|CLI_(BINARY_VERSION|RESOLVED_DIST_DIR))$/,
  },
  // The open file is `session-state/ID/inuse.PID.hold`.
  sessions: { list: listOverAcp, holdsFiles: true },
  options: z.strictObject({}),
  ownCode: ({ HOME, COPILOT_HOME = `${HOME}/.copilot` }) => [
    ...['hooks', 'installed-plugins'].map((name) => `${COPILOT_HOME}/${name}`),
    '.github/hooks',
  ],
  launch(request) {
    const { model, effort, filesFolder } = request;
    checkEffort('GitHub Copilot CLI', effort, efforts);
    const choices = { 'reasoning-effort': effort, 'plugin-dir': posix.join(filesFolder, pluginFolder) };
    return {
      args: ['--acp', ...joinedFlags(choices), ...permissionFlags(request)],
      // Not `--model`: with that flag, Copilot CLI refuses an effort for a model from the person's own model provider.
      env: {
        ...(model && { COPILOT_MODEL: model }),
        ...noApprovals,
      },
      files: gateFiles(filesFolder, isFull(request)),
    };
  },
  screen(request) {
    const { resume, model, access, filesFolder } = request;
    const plugin = isFull(request) ? undefined : posix.join(filesFolder, pluginFolder);
    const flags = joinedFlags({ resume, model, 'plugin-dir': plugin });
    return { args: [...flags, ...permissionFlags(request)], env: noApprovals, files: screenFiles(access === 'read') };
  },
  connect(pipes, request, emit) {
    // With the person's own model provider, ACP neither offers nor reports a model or an effort. `launch` sets both.
    const withModel = (event: SeatEvent): void =>
      emit(event.type === 'session' ? { ...event, model: event.model ?? request.model } : event);
    return new AcpThread(pipes, { ...request, effort: undefined }, withModel, {
      ...copilotDialect(request.files),
      oldest: { version: '1.0.102', advice: `Update GitHub Copilot CLI: ${install}.` },
      // A thread keeps its mode, and autopilot would approve everything.
      mode: 'https://agentclientprotocol.com/protocol/session-modes#agent',
      model: (offered) => (offered.length > 0 ? request.model : undefined),
      async opened(send) {
        // A resumed thread keeps its model too, whatever COPILOT_MODEL says.
        if (request.resume && request.model) await send('session/set_model', { modelId: request.model });
      },
      onlyReads: request.access === 'read',
      relaysCommands: true,
      asksFirst: !isFull(request),
    });
  },
};

function isFull({ tier, access }: SeatRequest): boolean {
  return tier === 'full' && access === 'write';
}

function permissionFlags(request: SeatRequest): string[] {
  // No tool has this name.
  if (request.restrictedTools) return ['--available-tools=none'];
  if (request.access === 'read') return ['--deny-tool=write'];
  return isFull(request) ? ['--allow-all'] : [];
}
