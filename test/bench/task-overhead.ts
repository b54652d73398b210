import assert from 'node:assert/strict';
import { execa } from 'execa';
import { quickInstall } from '../../src/providers/wire/acp/opencode-plugin.ts';
import { plainOffice } from '../support/plain-office.ts';
import { interleaved } from './measure.ts';

const answer = 'the benchmark answer';
const brief = `[[say ${answer}]]`;

/** Each CLI's own one-shot form, and, where a follow-up is timed too, where its output names the thread. */
const direct = {
  claude: {
    args: (resume) => [
      '-p',
      '--output-format=json',
      '--permission-mode=manual',
      ...(resume ? [`--resume=${resume}`] : []),
      brief,
    ],
    thread: /"session_id":"(.*?)"/,
  },
  codex: {
    args: (resume) => ['exec', '--json', ...(resume ? ['resume', resume] : []), brief],
    thread: /"thread_id":"(.*?)"/,
  },
  grok: { args: () => ['-p', brief] },
  pi: { args: () => ['--print', brief] },
  codebuddy: { args: () => ['-p', brief] },
  opencode: { args: () => ['run', brief] },
  kilo: { args: () => ['run', brief] },
  gemini: { args: () => ['--skip-trust', '-p', brief] },
  qwen: { args: () => ['-p', brief] },
  copilot: { args: () => ['-p', brief] },
};

/** One benchmark for each real CLI, by its provider's name. */
export const taskOverheads = Object.fromEntries(Object.keys(direct).map((id) => [id, () => taskOverhead(id)]));

/** What seatmux adds to a real CLI's turn, in a git repository, from `start_agent` to the reply of `wait`. */
async function* taskOverhead(provider: string) {
  const { args, thread } = direct[provider];
  await using office = await plainOffice();
  const runDirectly = async (resume?) => {
    const { stdout } = await execa(provider, args(resume), {
      // Offline, OpenCode would exit while npm still retries, and the next seat would wait a minute for its lock.
      env: { ...office.env, ...quickInstall },
      extendEnv: false,
      cwd: office.project,
      stdin: 'ignore',
    });
    assert.match(stdout, new RegExp(answer));
    return thread?.exec(stdout)?.[1];
  };
  const runAsSeat = async (session_id?) => {
    const result = await office.boss.run(brief, { provider, session_id });
    assert.equal(result.output, answer);
    return result.session_id;
  };

  yield await interleaved(`${provider}: a task / the CLI run directly`, 1.05, {
    ours: () => runAsSeat(),
    baseline: () => runDirectly(),
  });
  if (!thread) return;
  const [warm, cold] = [await runAsSeat(), await runDirectly()];
  yield await interleaved(`${provider}: a warm follow-up / its own resume`, 0.25, {
    ours: () => runAsSeat(warm),
    baseline: () => runDirectly(cold),
  });
}
