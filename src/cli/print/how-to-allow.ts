import type { OpenPrompt } from '../../protocol/prompt.ts';
import type { TaskCard } from '../../protocol/room.ts';

/** What to change so that the next run does not stop at this prompt. `settings` is the path of the settings file. */
export function howToAllow(
  { ask, source, provider, patterns }: OpenPrompt,
  { tier, access }: Pick<TaskCard, 'tier' | 'access'>,
  settings: string,
): string {
  if (ask.kind === 'question') return 'To avoid it next time, put the answer in the brief.';
  if (source === 'gate') return 'To avoid it next time, start a new thread.';
  const change = (what: string): string => `To allow it next time, ${what} in ${settings}.`;
  if (source === 'budget') return change('raise daily_cost_usd');
  const setTier = (value: string): string => change(`set providers.${provider}.tier to ${value}`);
  if (source === 'widen') return setTier('the tier that it asks for');

  const { action } = ask;
  if (action.type === 'connect') return change('add the host to sandbox.hosts');
  if (action.type === 'command' && (source === 'check' || (access === 'write' && tier !== 'sandbox')))
    return change(
      `add ${patterns?.map((each) => JSON.stringify(each)).join(' and ') || 'a pattern for it'} to rules.allow`,
    );
  if (action.type === 'command' && tier !== 'sandbox')
    return setTier('"sandbox", where a read-only seat may run any command,');
  if (action.type === 'command') return change('add what it needs to sandbox.write or sandbox.hosts');
  if (action.type === 'edit' && tier === 'ask') return setTier('"auto", which allows edits inside the folder,');
  if (action.type === 'other') return 'Only the tier "full" allows this without asking.';
  return 'Below the tier "full", only ordinary files inside the folder are allowed without asking: check --cwd.';
}
