import { isAbsolute, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { linkRoom } from '../../client/room-link.ts';
import type { PipelineArguments } from '../../protocol/arguments.ts';
import { newId } from '../../protocol/ids.ts';
import { posts } from '../../protocol/posts.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Tier } from '../../protocol/task.ts';
import { onMachine, splitName, splitPath } from '../../text/on-machine.ts';
import { waitingWords } from '../../text/pipeline-text.ts';
import { candidatesOf } from '../candidates.ts';
import { collectResults } from '../collect-results.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { OnPrompt, type OnPromptFlag } from '../on-prompt.ts';
import { partsFollower } from '../print/pipeline-progress.ts';
import { progressPrinter } from '../print/progress.ts';
import { printResult } from '../print/result.ts';
import { readBrief, type StdinFlag } from '../read-brief.ts';
import { readSchema } from '../read-schema.ts';
import { watchPrompts } from '../watch-prompts.ts';
import { warningText } from '../print/refusal-text.ts';

interface PipelineFlags extends Pick<PipelineArguments, 'after' | 'review' | 'attempts' | 'land' | 'fallback'> {
  bestOf?: string[];
  keepGoing?: boolean;
  timeoutSeconds?: number;
  maxCostUsd?: number;
  maxTokens?: number;
}

interface Flags extends JsonFlag, StdinFlag, OnPromptFlag, PipelineFlags {
  title?: string;
  cwd?: string;
  machine?: string;
  read?: boolean;
  resume?: string;
  fork?: boolean;
  image?: string[];
  outputSchema?: string;
  model?: string;
  effort?: string;
  tier?: Tier;
  option?: Record<string, unknown>;
  worktree?: boolean;
  base?: string;
  check?: string;
  detach?: boolean;
}

const lastProgressMs = 2000;

/** With `--best-of`, the first word may be the brief. */
export async function run(context: Context, first: string, second: string | undefined, flags: Flags): ExitCode {
  const { stdout, stderr } = context;
  const [typed, brief] = second === undefined ? [undefined, first] : [first, second];
  const output_schema = flags.outputSchema === undefined ? undefined : await readSchema(flags.outputSchema);
  const { prompt, title, warnings } = await readBrief(context, brief, 'brief', flags);
  const client = connect(context);
  const { name: who, machine } = typed === undefined ? {} : splitName(typed);
  const place = splitPath(flags.cwd ?? '.');
  const folder = flags.resume && !flags.cwd ? undefined : place.path;
  const starting = client.request('start', {
    request_id: newId(),
    ...workerFor(who, flags),
    ...pipelineOf(flags),
    tier: flags.tier,
    prompt,
    title: flags.title?.trim().slice(0, 1000) || title,
    warnings,
    cwd: folder === undefined ? undefined : resolve(folder),
    cwd_is_local: folder !== undefined && !isAbsolute(folder),
    machine: flags.machine ?? machine ?? place.machine,
    access: flags.read ? 'read' : undefined,
    session_id: flags.resume,
    fork: flags.fork,
    images: flags.image?.map((path) => resolve(path)),
    output_schema,
    provider_options: { model: flags.model, effort: flags.effort, ...flags.option },
    worktree: flags.worktree,
    base: flags.base,
    check: flags.check,
    queue: true,
  });
  // The first Ctrl-C cancels the task. A second one exits without waiting.
  process.once('SIGINT', () => {
    stderr.write('\nCancelling.\n');
    starting.then(({ invocation_id }) => client.request('cancel', { id: invocation_id })).catch(() => {});
  });
  const started = await starting;
  const id = started.invocation_id;
  // These come before the work, while the person can still cancel. `readBrief` has printed its own.
  const early = started.warnings ?? [];
  for (const warning of early.filter((each) => !warnings?.includes(each))) stderr.write(`${warningText(warning)}\n`);
  if (flags.detach) return void stdout.write(`${flags.json ? JSON.stringify(started) : id}\n`);

  const worker = flags.bestOf ? `best of ${candidatesOf(who, flags.bestOf).join(', ')}` : started.provider;
  const waiting = started.waiting ? `, and ${waitingWords(started.waiting).join(' ')}` : '';
  stderr.write(`${onMachine(worker, started)}: task ${id} is ${started.status}${waiting}\n`);
  const link = linkRoom(client, [id]);
  const printProgress = progressPrinter(stderr);
  const told = new Promise<void>((resolve) =>
    link.follow(id, (update) => {
      printProgress(update);
      if (update.events.some(({ type }) => type === 'ended')) resolve();
    }),
  );
  const onPrompt = new OnPrompt(flags.onPrompt, link, context, () => Promise.resolve(id));
  watchPrompts(link, onPrompt.handle, partsFollower(link, id, stderr, flags.bestOf !== undefined));
  return onPrompt.exitCodeOf(
    collectResults(client, [id], {
      // Exit code 0 would suggest that the work was reviewed or landed, and incomplete work is neither.
      isStrict: onPrompt.isUnattended || flags.land || flags.review !== undefined,
      async onResult(result) {
        // A pipeline's last progress line is stored with its result. Wait for that line, so that it is printed first.
        if (result.attempts_used !== undefined || result.candidates) await Promise.race([told, delay(lastProgressMs)]);
        const unprinted = flags.json ? result.warnings : result.warnings?.filter((each) => !early.includes(each));
        printResult(context, { ...result, warnings: onPrompt.withWarnings(unprinted) }, flags.json);
      },
    }),
  );
}

function workerFor(who: string | undefined, { bestOf }: Flags): Pick<Params<'start'>, 'provider' | 'seat' | 'best_of'> {
  if (bestOf) return { best_of: candidatesOf(who, bestOf) };
  return posts.has(who?.toLowerCase() ?? '') ? { seat: who } : { provider: who };
}

/** Flags that were not given stay undefined and are not sent, because an older supervisor refuses unknown fields. */
function pipelineOf(flags: PipelineFlags): PipelineArguments {
  const { after, review, attempts, land, fallback } = flags;
  return {
    after,
    review,
    attempts,
    land,
    fallback,
    keep_going: flags.keepGoing,
    timeout_seconds: flags.timeoutSeconds,
    max_cost_usd: flags.maxCostUsd,
    max_tokens: flags.maxTokens,
  };
}
