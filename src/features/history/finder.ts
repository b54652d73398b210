import type { Caller } from '../../core/caller.ts';
import { maskKnown } from '../../core/secrets.ts';
import type { Events } from '../../core/tasks/events.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { queryLimits, type Hit, type SearchReply, type Snippet } from '../../protocol/history.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { MeetingRecord } from '../../store/meetings.ts';
import { bestPassage, findSubjects, type Search, type Subject } from '../../store/search.ts';
import type { Database } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { patternFor, termsOf } from '../../text/search-terms.ts';
import type { Cards } from './cards.ts';
import { Indexer } from './indexer.ts';
import { passagesOf, recordOf } from './passages.ts';
import { snippetOf } from './snippet.ts';

export class Finder {
  private readonly indexer: Indexer;

  constructor(
    private readonly database: Database,
    private readonly tasks: Tasks,
    private readonly cards: Cards,
    events: Events,
  ) {
    this.indexer = new Indexer(database, events);
  }

  async search(caller: Caller, { query, before = Infinity, limit }: Params<'search'>): Promise<SearchReply> {
    const { database } = this;
    const search = { terms: checkedTerms(query), withPrivate: !caller.nested };
    if (search.terms.length > 0) await this.indexer.catchUp();
    // Punctuation alone is not indexed.
    else if (query.replaceAll('"', '').trim()) return { hits: [] };

    const found = await findSubjects(database, search, before, limit + 1);
    const hits: Hit[] = [];
    for (const subject of found.slice(0, limit)) {
      const record = await recordOf(database, subject);
      const card = record && (await this.cardOf(record));
      if (card) hits.push({ ...card, snippet: await this.snippet(subject, record, search) });
    }
    return { hits, next: found.length > limit ? found[limit - 1]?.seq : undefined };
  }

  private async cardOf(record: TaskRecord | MeetingRecord): Promise<Hit | undefined> {
    const { cards, tasks } = this;
    return (await ('members' in record ? cards.ofMeetings([record]) : cards.ofTasks([tasks.latest(record)])))[0];
  }

  private async snippet(
    subject: Subject,
    record: TaskRecord | MeetingRecord,
    search: Search,
  ): Promise<Snippet | undefined> {
    if (search.terms.length === 0) return undefined;
    const { database } = this;
    const name = await bestPassage(database, subject, search);
    const passage = (await passagesOf(database, record)).find((each) => each.name === name);
    return passage && { in: passage.in, ...snippetOf(await passage.read(), patternFor(search.terms), maskKnown) };
  }
}

function checkedTerms(query: string): string[] {
  const { characters, terms: most } = queryLimits;
  const terms = query.length <= characters ? termsOf(query) : undefined;
  if (terms && terms.length <= most) return terms;
  throw new Refusal('invalid_argument', `A search takes at most ${most} words and ${characters} characters.`, {
    next: 'Leave some out, or put a phrase in double quotes.',
  });
}
