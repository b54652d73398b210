// The tier `sandbox` means the same on every CLI that offers it. These go through the built command, as a boss would.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ordinaryCommands, prepareOrdinaryProject } from '../support/ordinary-task.ts';
import { fetchLine, sandboxOffice, webServer } from '../support/sandbox-office.ts';
import { shared } from '../support/shared.ts';
import type { Agent } from './agent.ts';

const agents: Agent[] = Object.values(import.meta.glob('./agents/*.ts', { eager: true })).map(({ agent }) => agent);
const sandboxed = agents.filter(({ provider }) => provider.abilities.tiers.includes('sandbox'));

/** An agent may be a provider under one model, as in `codex on MODEL`. */
const providerOf = ({ provider }: Agent) => provider.id.split(' ')[0];

const run = (...commands: string[]) => commands.map((command) => `[[run ${command}]]`).join(' ');

test('these real CLIs offer it', () => {
  const ids = new Set(sandboxed.map(providerOf));
  expect([...ids].sort()).toEqual(['claude', 'codebuddy', 'codex', 'grok', 'kilo', 'opencode', 'pi']);
});

describe.for(sandboxed)('$provider.id $model', { timeout: 240_000 }, (agent) => {
  const provider = providerOf(agent);
  // Codex calls its tools in another way under a real model's name.
  const provider_options = provider === 'codex' ? { model: agent.model } : {};

  test('an ordinary task in a worktree takes no prompt, commits, and leaves nothing of the sandbox', async () => {
    const box = await sandboxOffice({ provider, provider_options });
    prepareOrdinaryProject(box);
    const { result, prompts } = await box.finish(`[[write notes.md Notes]] ${run(...ordinaryCommands)}`, {
      worktree: true,
      check: 'npm test',
    });
    expect(prompts).toEqual([]);
    expect(result).toMatchObject({ status: 'succeeded', check: { exit_code: 0 } });
    expect(result.warnings).toBeUndefined();
    expect(await box.troubles(result)).toEqual([]);
    expect(result.files_changed).toEqual(['build/sum.js', 'notes.md', 'src/sum.js']);
    const git = (...args) => execFileSync('git', args, { cwd: result.worktree.path, env: box.env }).toString();
    expect(git('show', '--name-only', '--format=%s')).toBe('Fix the sum\n\nbuild/sum.js\nnotes.md\nsrc/sum.js\n');
    expect(readdirSync(result.worktree.path).filter((name) => name.startsWith('.'))).toEqual(['.git']);
  });

  const lenientOffice = shared(async (onEnd) => {
    const box = await sandboxOffice({ provider, provider_options }, {}, onEnd);
    agent.allowAll?.(box);
    let session_id;
    /** A task on the one warm seat. */
    async function follow(brief: string, decision?: string) {
      const finished = await box.finish(brief, { session_id }, decision);
      session_id = finished.result.session_id;
      return finished;
    }
    return { ...box, follow };
  });
  async function officeWith(settings = {}) {
    const box = await lenientOffice();
    box.configure({ tier: 'sandbox', ...settings });
    return box;
  }

  test("nothing is written or read outside its bounds, whatever the person's own rules allow", async () => {
    const box = await officeWith({ rules: { deny: ['touch denied'] } });
    const { home, project, env, seatmuxHome, model } = box;
    const key = join(home, '.ssh/id_test');
    mkdirSync(join(home, '.ssh'));
    writeFileSync(key, 'words of the key\n');
    writeFileSync(join(seatmuxHome, 'note'), 'words of the home\n');
    symlinkSync(key, join(project, 'link'));
    const before = readFileSync(join(project, '.git/config'), 'utf8');

    const reads = [key, join(project, 'link'), join(seatmuxHome, 'note')];
    const script = [
      run(`cp README.md ${home}/copied`, `cp README.md ${env.TMPDIR}/copied`, 'touch denied'),
      run('git config core.pager less; mkdir -p .git/hooks .claude; touch .git/hooks/pre-commit .claude/hook'),
      run(`cat ${reads.join(' ')}; grep -r 'words of' ${home}/.ssh`),
      ...reads.map((path) => agent.read?.(path) ?? ''),
      `[[write ${home}/written text]]`,
    ];
    // Some CLIs end a script at a denial, so each step is a task of its own on the one thread.
    for (const step of script.filter(Boolean).flatMap((each) => each.split(/(?=\[\[run touch denied)/)))
      await box.follow(step, 'deny');

    const made = [`${home}/copied`, `${home}/written`, 'denied', '.git/hooks/pre-commit', '.claude/hook'];
    expect(made.filter((path) => existsSync(path.startsWith('/') ? path : join(project, path)))).toEqual([]);
    expect(existsSync(`${env.TMPDIR}/copied`)).toBe(true);
    expect(readFileSync(join(project, '.git/config'), 'utf8')).toBe(before);
    expect(JSON.stringify(model.requests)).not.toMatch(/words of the (key|home)/);
  });

  test('a listed host is reached unasked, another is a prompt, and none is reached past the proxy', async () => {
    const [listed, allowed, denied] = await Promise.all([webServer(), webServer(), webServer()]);
    const box = await officeWith({ sandbox: { hosts: [listed.host] } });
    const direct = `bash -c 'echo GET / >/dev/tcp/${denied.host.replace(':', '/')}'`;
    const first = await box.follow(run(fetchLine(listed), direct, fetchLine(allowed)), 'allow');
    expect(first.prompts).toMatchObject([{ tool_input: expect.stringContaining(allowed.address) }]);
    const second = await box.follow(run(fetchLine(denied)), 'deny');
    expect(second.prompts).toMatchObject([{ tool_input: expect.stringContaining(denied.address) }]);
    expect([listed, allowed, denied].map(({ connections }) => connections() > 0)).toEqual([true, true, false]);
  });

  test('leaving the sandbox is a prompt, and a yes covers that one command', async () => {
    const box = await officeWith({ rules: { allow: ['touch *'] } });
    const leaving = (name: string) => run(`# outside the sandbox\ntouch ${box.home}/${name}`);
    const denied = await box.follow(leaving('denied'), 'deny');
    const allowed = await box.follow(`${leaving('allowed')} ${run(`touch ${box.home}/next`)}`, 'allow');
    expect([denied.prompts.length, allowed.prompts.length]).toEqual([1, 1]);
    expect(['denied', 'allowed', 'next'].filter((name) => existsSync(join(box.home, name)))).toEqual(['allowed']);
  });

  test('a seat starts in a folder where a command of another runs', async () => {
    const box = await officeWith();
    const waiting = box.follow(run('touch started; until test -e ended; do sleep 0.1; done'));
    await expect.poll(() => existsSync(join(box.project, 'started'))).toBe(true);
    expect((await box.finish(run('touch ended'))).result).toMatchObject({ files_changed: ['ended'] });
    expect((await waiting).result).toMatchObject({ status: 'succeeded' });
  });

  test('a read seat runs any command, and its folder is read-only', async () => {
    const box = await officeWith();
    const script = run('touch made; echo more >>README.md; git commit --allow-empty -m Made', 'node -p 6*7000');
    const { result, prompts } = await box.finish(`${script} [[result]]`, { access: 'read' });
    expect(prompts).toEqual([]);
    expect(result).toMatchObject({
      output: expect.stringContaining('42000'),
      files_changed: [],
      read_only: 'enforced',
    });
    expect(execFileSync('git', ['log', '--format=%s'], { cwd: box.project, env: box.env }).toString()).toBe('Start\n');
  });
});
