// The only place where the supervisor's messages are reworded and translated for the person, so no view has to.
import { Refusal } from '../protocol/refusal.ts';
import type { Language } from '../text/preamble.ts';
import { retell, retellRefusal } from '../text/retold/retell.ts';
import type { RoomLink } from './room-link.ts';

/** Fields of any reply or update that contain text written by the supervisor. An error's `message` does too. */
const messageFields = ['warnings', 'refusal', 'cause', 'stopped', 'fault', 'failure', 'install', 'settings_error'];
const messageFieldByEvent = new Map<unknown, string>([
  ['notice', 'text'],
  ['decision', 'rule'],
]);

/**
 * Fields that are never reworded, because a seat or the person chose the keys inside them. The dialog must show a
 * tool's input exactly as it would run.
 */
const foreignFields = ['ask', 'answers'];

/** Returns an error handler that rethrows a refusal, reworded for the person. */
export function refuseIn(language: () => Language): (error: unknown) => never {
  return (error) => {
    throw error instanceof Refusal ? retellRefusal(error, language()) : error;
  };
}

/** Wraps a link to reword its refusals, warnings, errors and notices. Text from seats and people is unchanged. */
export function retoldLink(link: RoomLink, language: () => Language): RoomLink {
  const refuse = refuseIn(language);

  function retold<Value>(value: Value, name = ''): Value {
    if (typeof value !== 'object' || value === null || foreignFields.includes(name)) return value;
    if (Array.isArray(value)) return value.map((each: unknown) => retold(each)) as Value;
    const own = name === 'error' ? 'message' : messageFieldByEvent.get('type' in value ? value.type : undefined);
    const copy = { ...value } as Record<string, unknown>;
    for (const [key, field] of Object.entries(copy)) {
      if (key === own || messageFields.includes(key)) Object.defineProperty(copy, key, { get: retoldGetter(field) });
      else copy[key] = retold(field, key);
    }
    return copy as Value;
  }

  /** Returns a getter that uses the current language, which may change during the days that the room keeps a card. */
  function retoldGetter(field: unknown): () => unknown {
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
    // An export (a request with `masked`) is not reworded, so it matches an export from the shell.
    request: (method, params) =>
      link.request(method, params).then((reply) => ('masked' in params ? reply : retold(reply)), refuse),
    resultOf: (id) => link.resultOf(id).then(retold, refuse),
    watchTeams: (cwd, listener) => link.watchTeams(cwd, (board) => listener(retold(board))),
  };
}
