import type { Evidence } from './audit.ts';
import type { Ledger } from './ledger.ts';
import { isHead, tokenIn } from './pipeline-audit.ts';
import { rateLimitWaits, turnsPlayed } from './record-audit.ts';

/** Counts what the run really exercised. An audit of something that never happened would prove nothing. */
export function coverageOf(ledger: Ledger, evidence: Evidence) {
  const { tasks, record, project } = evidence;
  const played = turnsPlayed(ledger, evidence);
  const finished = played.filter(({ turn }) => turn.usage);
  const landed = tasks.filter((task) => isHead(task) && task.landed);
  const landedAfter = (step: string, work: string) =>
    landed.filter(({ id }) =>
      finished.some(({ task, turn }) => task?.part_of === id && task.step === step && turn.work === work),
    );
  const installedAt = ledger.upgrade?.installedAt;
  const found = {
    'turns finished': finished,
    'turns whose result was reused after a crash': tasks.filter(({ result_from }) => result_from),
    'checks finished': record.filter(({ type }) => type === 'check'),
    'landings after a dependency': landed.filter(({ brief }) => ledger.pipelines.get(tokenIn(brief)).after),
    'landings after a failed check': landedAfter('work', 'broken'),
    'landings after a failed review': landedAfter('review', 'rough'),
    'waits for a rate limit': rateLimitWaits(played),
    'commits by seats': record.filter(({ type }) => type === 'commit'),
    'commits landed': project.landings,
    'tasks accepted before the upgrade': tasks.filter(({ created_at }) => created_at <= installedAt),
    'tasks unfinished at the upgrade': tasks.filter(
      ({ created_at, ended_at }) => created_at <= installedAt && installedAt <= ended_at,
    ),
  };
  return Object.fromEntries(Object.entries(found).map(([what, { length }]) => [what, length]));
}
