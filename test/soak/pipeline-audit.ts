import type { Evidence } from './audit.ts';
import type { Ledger } from './ledger.ts';

export const isHead = ({ job }) => job === 'pipeline';
export const tokenIn = (text: string) => /token-\w+-\d+/.exec(text)?.[0];

/** How a pipeline ended, as a value that can be compared with its plan's `expected`. */
export function endOf({ status, landed, error, check, review, candidates }): string {
  if (landed) return 'landed';
  if (status !== 'succeeded') return error?.code ?? status;
  if (candidates) return candidates.every(({ outcome }) => outcome === 'passed') ? 'passed' : 'check_failed';
  if (check?.exit_code) return 'check_failed';
  if (review && review.verdict !== 'pass') return 'review_failed';
  return check || review ? 'passed' : 'unchecked';
}

const endedWell = (task) => ['landed', 'passed', 'unchecked'].includes(endOf(task));

export function* auditPipelines(ledger: Ledger, evidence: Evidence) {
  const { tasks, project, record } = evidence;
  const heads = new Map(tasks.filter(isHead).map((head) => [head.id, head]));
  for (const head of heads.values()) {
    const { id } = head;
    const { expected, after, keepsGoing, isCancelled } = ledger.pipelines.get(tokenIn(head.brief));
    const parts = tasks.filter(({ part_of }) => part_of === id);
    const dependency = heads.get(after);
    const isOrphan = dependency && !endedWell(dependency);
    if (parts.length > 0 && isOrphan) yield `${id} ran, though its dependency did not end well.`;
    if (parts[0]?.created_at < dependency?.ended_at) yield `${id} began before its dependency had ended.`;
    if (keepsGoing && head.status === 'interrupted') yield `${id} was to keep going, and ended as interrupted.`;
    // A seat that is killed as it starts looks like a CLI that cannot start, which is not tried again.
    const wasDisturbed =
      isCancelled ||
      head.status === 'interrupted' ||
      parts.some(({ status, error, obstacle }) =>
        keepsGoing
          ? error?.code === 'launch_error' && !obstacle
          : ['failed', 'interrupted'].includes(status) && obstacle?.cause !== 'rate_limit',
      );
    const planned = isOrphan ? 'dependency_failed' : expected;
    if (!wasDisturbed && endOf(head) !== planned)
      yield `${id} ended as ${endOf(head)}, and not as planned: ${planned}.`;
    if (!head.candidates) yield* auditSteps(parts);
  }
  yield* auditLandings([...heads.values()], project.landings, record);
  yield* auditCommits(ledger, evidence);
  for (const leftover of project.leftovers) yield `Something is left in the repository: ${leftover}`;
}

/** After a successful part, the next part must be a different step. No part may follow a successful landing. */
function* auditSteps(parts) {
  for (const [index, part] of parts.entries()) {
    const next = parts[index + 1];
    if (part.status !== 'succeeded') continue;
    const isAgain = part.step === 'land' ? next : !part.check?.exit_code && next?.step === part.step;
    if (isAgain) yield `${next.id} repeated a finished step: ${part.step}.`;
  }
}

function* auditLandings(heads, landings: Evidence['project']['landings'], record: Evidence['record']) {
  const seen = new Set<string>();
  for (const { commit, files, texts } of landings) {
    const isChecked = record.some((entry) => entry.type === 'check' && entry.commit === commit);
    if (!isChecked) yield `${commit} landed unchecked.`;
    if (texts.join() !== 'good') yield `${commit} landed work that was not good: ${texts.join()}.`;
    for (const file of files) if (seen.has(file) || !seen.add(file)) yield `${file} landed twice.`;
    const head = heads.find(({ brief }) => tokenIn(brief) === tokenIn(files.join()));
    if (head?.landed?.commit !== commit) yield `${commit} landed, and its pipeline ${head?.id} does not say so.`;
  }
  for (const { id, landed } of heads)
    if (landed && !landings.some(({ commit }) => commit === landed.commit)) yield `The branch lacks what ${id} landed.`;
}

function* auditCommits({ ends, keptCommits }: Ledger, { record, project }: Evidence) {
  const history = new Set(project.history);
  const landedTokens = new Set(project.landings.map(({ files }) => tokenIn(files.join())));
  for (const { token, commit } of record.filter((entry) => entry.type === 'commit')) {
    const hasLanded = landedTokens.has(token);
    if (hasLanded && !history.has(commit)) yield `${token} landed without its seat's commit ${commit}.`;
    if (!hasLanded && !keptCommits.has(commit)) yield `The worktree of ${token} lost its seat's commit ${commit}.`;
  }
  for (const tip of project.tips) if (!history.has(tip)) yield `${tip} was dropped from the branch.`;
  for (const { id, landed } of ends)
    if (landed && !history.has(landed)) yield `The boss of ${id} was told of a commit that is not on the branch.`;
}
