import { posix } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../process/machine.ts';
import { cannotWrite, joinedFlags } from './launching.ts';
import { usualAbilities, type Launch, type Provider, type SeatRequest } from './provider.ts';
import { qwenSessions } from './sessions/qwen.ts';
import { qwenDialect } from './wire/acp/qwen-dialect.ts';
import { deniedTools, settingsFor } from './wire/acp/qwen-settings.ts';
import { AcpThread } from './wire/acp/thread.ts';
import { reachOf, screenReachOf, type Reach } from './wire/reach.ts';

export const qwen: Provider = {
  id: 'qwen',
  command: ['qwen'],
  advice: {
    install: 'Install Qwen Code, which needs Node 22: npm install -g @qwen-code/qwen-code.',
    login: 'Have the person run `qwen` and sign in with /auth.',
  },
  about: {
    name: 'Qwen Code',
    tried: '0.24.4',
    unasked:
      "Reads its folder, and runs the person's hooks. Web search follows Qwen Code's own rules. seatmux adds rules that make it ask about everything else.",
  },
  abilities: { ...usualAbilities, readOnly: 'enforced', restrictedTools: true, images: true },
  settingsPaths: {
    folders: ['.qwen'],
    movedBy: ['QWEN_HOME', 'QWEN_CODE_SYSTEM_SETTINGS_PATH', 'QWEN_CODE_TRUSTED_FOLDERS_PATH'],
  },
  variables: {
    prefixes: ['QWEN_', 'DASHSCOPE_', 'BAILIAN_', 'OPENAI_'],
    hostMarker:
      /^QWEN_CODE(_(SESSION_ID|AGENT_ID|PROMPT_ID|PROJECT_DIR|MODEL|MODEL_IDENTITY|CLI|LAUNCHER_PID|STARTUP_VERSION|IDE_.*))?$/,
  },
  sessions: qwenSessions,
  options: z.strictObject({}),
  launch(request) {
    const { args, env, files } = setUp(request, reachOf(request));
    // Qwen Code would relaunch itself only to get a larger heap,
    // and call the model for a title after the task has ended.
    const quick = { QWEN_CODE_NO_RELAUNCH: 'true', QWEN_DISABLE_AUTO_TITLE: '1' };
    return { args: ['--acp', ...args], env: { ...env, ...quick }, files };
  },
  screen(request) {
    const { args, ...rest } = setUp(request, screenReachOf(request));
    return { args: [`--resume=${request.resume}`, ...args], ...rest };
  },
  connect(pipes, request, emit) {
    const isFull = reachOf(request) === 'full';
    return new AcpThread(pipes, request, emit, {
      ...qwenDialect(request.model, isFull),
      // A thread keeps its last mode.
      // `yolo` is set only by the flag, as requesting it over ACP fails in an untrusted folder.
      mode: isFull ? undefined : 'default',
      onlyReads: cannotWrite(request),
      relaysCommands: !request.restrictedTools,
      asksFirst: !isFull,
    });
  },
};

function setUp(request: SeatRequest, reach: Reach): Launch {
  const { model, filesFolder, inherited = {} } = request;
  const noServers = cannotWrite(request) ? 'none' : undefined;
  return {
    args: joinedFlags({
      model,
      'approval-mode': reach === 'full' ? 'yolo' : 'default',
      'exclude-tools': deniedTools(reach),
      'allowed-mcp-server-names': noServers,
    }),
    env: {
      QWEN_CODE_SYSTEM_SETTINGS_PATH: posix.join(filesFolder, 'settings.json'),
      // seatmux's file replaces the administrator's.
      // Loading theirs as the defaults keeps their rules and hooks in force.
      QWEN_CODE_SYSTEM_DEFAULTS_PATH: administratorsSettings(inherited),
      // Inside its own sandbox container, Qwen Code would not find seatmux's settings file.
      QWEN_SANDBOX: 'false',
      ...(cannotWrite(request) && { QWEN_CODE_ENABLE_OMNI: undefined }),
    },
    files: { 'settings.json': settingsFor(reach) },
  };
}

/** The seat may run on another machine, so macOS is detected from the path of the home folder. */
function administratorsSettings({ QWEN_CODE_SYSTEM_SETTINGS_PATH: moved, HOME }: Environment): string {
  if (moved) return moved;
  return `${HOME?.startsWith('/Users/') ? '/Library/Application Support/QwenCode' : '/etc/qwen-code'}/settings.json`;
}
