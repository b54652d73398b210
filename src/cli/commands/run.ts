import { isAbsolute, resolve } from 'node:path';
import { linkRoom } from '../../client/room-link.ts';
import { newId } from '../../protocol/ids.ts';
import { posts } from '../../protocol/posts.ts';
import type { Tier } from '../../protocol/task.ts';
import { onMachine, splitName, splitPath } from '../../text/on-machine.ts';
import { safeText } from '../../text/safe-text.ts';
import { collectResults } from '../collect-results.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { OnPrompt, type OnPromptFlag } from '../on-prompt.ts';
import { progressPrinter } from '../print/progress.ts';
import { printResult } from '../print/result.ts';
import { readBrief, type StdinFlag } from '../read-brief.ts';
import { watchPrompts } from '../watch-prompts.ts';

interface Flags extends JsonFlag, StdinFlag, OnPromptFlag {
  title?: string;
  cwd?: string;
  machine?: string;
  read?: boolean;
  resume?: string;
  model?: string;
  effort?: string;
  tier?: Tier;
  option?: Record<string, unknown>;
  worktree?: boolean;
  base?: string;
  check?: string;
  detach?: boolean;
}

export async function run(context: Context, typed: string, brief: string, flags: Flags): ExitCode {
  const { stdout, stderr } = context;
  const { prompt, title, warnings } = await readBrief(context, brief, 'brief', flags);
  const client = connect(context);
  const { name: who, machine } = splitName(typed);
  const place = splitPath(flags.cwd ?? '.');
  const folder = flags.resume && !flags.cwd ? undefined : place.path;
  const starting = client.request('start', {
    request_id: newId(),
    ...(posts.has(who.toLowerCase()) ? { seat: who } : { provider: who }),
    tier: flags.tier,
    prompt,
    title: flags.title?.trim().slice(0, 1000) || title,
    warnings,
    cwd: folder === undefined ? undefined : resolve(folder),
    cwd_is_local: folder !== undefined && !isAbsolute(folder),
    machine: flags.machine ?? machine ?? place.machine,
    access: flags.read ? 'read' : undefined,
    session_id: flags.resume,
    provider_options: { model: flags.model, effort: flags.effort, ...flags.option },
    worktree: flags.worktree,
    base: flags.base,
    check: flags.check,
    queue: true,
  });
  // The first Ctrl-C cancels the task. A second one only leaves.
  process.once('SIGINT', () => {
    stderr.write('\nCancelling.\n');
    starting.then(({ invocation_id }) => client.request('cancel', { id: invocation_id })).catch(() => {});
  });
  const started = await starting;
  const id = started.invocation_id;
  if (flags.detach) {
    const unsaid = started.warnings?.filter((warning) => !warnings?.includes(warning)) ?? [];
    stderr.write(safeText(unsaid.map((warning) => `warning: ${warning}\n`).join('')));
    return void stdout.write(`${flags.json ? JSON.stringify(started) : id}\n`);
  }

  stderr.write(`${onMachine(started.provider, started)}: task ${id} is ${started.status}\n`);
  const link = linkRoom(client, [id]);
  link.follow(id, progressPrinter(stderr));
  const onPrompt = new OnPrompt(flags.onPrompt, link, context, () => Promise.resolve(id));
  watchPrompts(link, onPrompt.handle);
  return onPrompt.exitCodeOf(
    collectResults(client, [id], {
      isStrict: onPrompt.isUnattended,
      onResult: (result) =>
        printResult(context, { ...result, warnings: onPrompt.withWarnings(result.warnings) }, flags.json),
    }),
  );
}
