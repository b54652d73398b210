import { appendFileSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { tell } from '../screens/programs.ts';
import { runCommand } from './command.ts';
import { openTerminal } from './terminal.ts';

/** A directive that has the scripted model call a seatmux tool. */
export const callTool = (name, input = {}) => `[[tool ${name} ${JSON.stringify(input)}]]`;

/** Registers seatmux with a real CLI in a sandbox, as the README says to. */
export async function registerSeatmux(host, { env, project }) {
  const { exitCode, stdout, stderr } = await runCommand(['setup', host, '--yes'], { env, cwd: project });
  if (exitCode !== 0) throw new Error(`setup failed:\n${stdout}\n${stderr}`);
  if (host === 'codex') haveCodexWait(env);
}

/** Makes Codex wait for the MCP server before its first turn, because the scripted model calls a tool immediately. */
export function haveCodexWait({ HOME }) {
  const file = join(HOME, '.codex/config.toml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('[mcp_servers.seatmux]\n', '$&required = true\n'));
}

/** Pre-answers the first-run questions of Claude Code and Codex, as if the person had used them before. */
export function pastFirstRun({ home, project: linked, env }) {
  const project = realpathSync(linked);
  const claude = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY] },
    projects: { [project]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(home, '.claude.json'), JSON.stringify(claude));
  appendFileSync(
    join(home, '.codex/config.toml'),
    `\n[projects.${JSON.stringify(project)}]\ntrust_level = "trusted"\n`,
  );
}

/** A real Claude Code or Codex on a terminal, once it is ready to call seatmux. */
export async function hostScreen(host, box, model = 'mock-model') {
  pastFirstRun(box);
  await registerSeatmux(host, box);
  const options = { env: box.env, cwd: box.project, columns: 140, rows: 50 };
  const screen = openTerminal(host === 'codex' ? [host, '--no-daemon'] : [host], options);
  await screen.shows(host === 'claude' ? /❯/ : new RegExp(`Ask Codex[^]*${model}`, 'i'));
  if (host === 'claude') {
    // Claude Code starts a turn without waiting for a slow MCP server, so wait until it shows seatmux as connected.
    await tell(screen, '/mcp');
    await screen.shows(/✔.*seatmux|seatmux.*✔/);
    screen.press('\x1b');
    await screen.hides('✔');
  }
  return screen;
}

/**
 * One chat in a real host CLI. The returned function runs `script` as one turn, and resolves with the reply of the
 * turn's last tool call.
 */
export async function hostChat(host, box) {
  await registerSeatmux(host, box);
  const run = (args, input) => execa(host, args, { env: box.env, extendEnv: false, cwd: box.project, input });
  let chat;

  async function claudeTurn(text) {
    const args = ['-p', '--output-format=json', '--permission-mode=manual'];
    const { session_id, result } = JSON.parse(
      (await run([...args, ...(chat ? [`--resume=${chat}`] : [])], text)).stdout,
    );
    chat = session_id;
    return result;
  }

  async function codexTurn(text) {
    const { stdout } = await run(['exec', '--json', ...(chat ? ['resume', chat] : []), '-'], text);
    const events = stdout.split('\n').map((line) => JSON.parse(line));
    chat = events.find((event) => event.thread_id).thread_id;
    return events.findLast((event) => event.item?.type === 'agent_message').item.text;
  }

  return async (script) => {
    const answer = await (host === 'claude' ? claudeTurn : codexTurn)(`${script} [[result]]`);
    if (!answer.includes('{')) throw new Error(`The host did not get a tool's reply: ${answer}`);
    return JSON.parse(answer.slice(answer.indexOf('{')));
  };
}
