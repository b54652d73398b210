// The one edge at which the supervisor's words become the person's. No view has to think of it.
import { Refusal } from '../protocol/refusal.ts';
import type { Language } from '../text/preamble.ts';
import { retell, retellRefusal } from '../text/retold/retell.ts';
import type { RoomLink } from './room-link.ts';

/** In any reply or update, these fields hold the supervisor's own words. So does an error's `message`. */
const spokenFields = ['warnings', 'refusal', 'cause', 'stopped', 'fault', 'failure', 'install', 'settings_error'];
const spokenByEvent = new Map<unknown, string>([
  ['notice', 'text'],
  ['decision', 'rule'],
]);

/** A seat or a person chose the keys in these. The dialog must show a tool's input exactly as it would run. */
const foreignFields = ['ask', 'answers'];

/** Rethrows a refusal in the person's words. */
export function refuseIn(language: () => Language): (error: unknown) => never {
  return (error) => {
    throw error instanceof Refusal ? retellRefusal(error, language()) : error;
  };
}

/** A link whose refusals, warnings, errors and notices are worded for the person. What seats and people wrote is left alone. */
export function retoldLink(link: RoomLink, language: () => Language): RoomLink {
  const refuse = refuseIn(language);

  function retold<Value>(value: Value, name = ''): Value {
    if (typeof value !== 'object' || value === null || foreignFields.includes(name)) return value;
    if (Array.isArray(value)) return value.map((each: unknown) => retold(each)) as Value;
    const own = name === 'error' ? 'message' : spokenByEvent.get('type' in value ? value.type : undefined);
    const copy = { ...value } as Record<string, unknown>;
    for (const [key, field] of Object.entries(copy)) {
      if (key === own || spokenFields.includes(key)) Object.defineProperty(copy, key, { get: spoken(field) });
      else copy[key] = retold(field, key);
    }
    return copy as Value;
  }

  /** The room keeps a card for days, so its words follow the language of the moment. */
  function spoken(field: unknown): () => unknown {
    const known: Partial<Record<Language, unknown>> = {};
    const say = (text: unknown): unknown => (typeof text === 'string' ? retell(text, language()) : text);
    return () => (known[language()] ??= Array.isArray(field) ? field.map(say) : say(field));
  }

  return {
    ...link,
    watch: (onUpdate, onState) =>
      link.watch(
        (update) => onUpdate(retold(update)),
        (state) => onState(retold(state)),
      ),
    follow: (id, onUpdate) => link.follow(id, (update) => onUpdate(retold(update))),
    viewScreen: (view, onUpdate) => link.viewScreen(view, (update) => onUpdate(update.ended ? retold(update) : update)),
    type: (typed) => link.type(typed).catch(refuse),
    answer: (promptId, answer) => link.answer(promptId, answer).catch(refuse),
    // An export is the record itself, the same as from the shell.
    request: (method, params) =>
      link.request(method, params).then((reply) => ('masked' in params ? reply : retold(reply)), refuse),
    resultOf: (id) => link.resultOf(id).then(retold, refuse),
    watchTeams: (cwd, listener) => link.watchTeams(cwd, (board) => listener(retold(board))),
  };
}
