import { expect, onTestFinished, test } from 'vitest';
import { openHistory } from '../../src/store/migrations.ts';
import { changedSubjects, findSubjects, markIndexed, savePassage } from '../../src/store/search.ts';
import { termsOf } from '../../src/text/search-terms.ts';

async function historyOf(count) {
  const database = await openHistory(':memory:');
  onTestFinished(() => database.close());
  await database.writeScript(`
    INSERT INTO workspaces (id, created_at, updated_at) VALUES ('w', 0, 0);
    WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${count})
    INSERT INTO tasks (id, request_id, workspace_id, record) SELECT 't' || n, n, 'w', json_object('created_at', n) FROM numbers`);
  const subjects = await changedSubjects(database);
  const find = (query, before = Infinity, limit = Infinity) =>
    findSubjects(database, { terms: termsOf(query), withPrivate: true }, before, Math.min(limit, count));
  return { database, subjects, find };
}

test('pages of a long history join up, with and without a search', async () => {
  const { database, subjects, find } = await historyOf(5000);
  const marked = subjects.filter(({ seq }) => seq % 7 === 1);
  await database.write(marked.flatMap((subject) => savePassage(subject, 0, { name: 'title' }, 'needle')));
  for (const [query, expected] of Object.entries({ '': subjects, needle: marked })) {
    const found = [];
    for (let page; page?.length !== 0; found.push(...page)) page = await find(query, found.at(-1)?.seq, 600);
    expect(found).toEqual(expected.toReversed());
  }
});

test('a task that ends while it is indexed is indexed again, and one that is deleted leaves nothing', async () => {
  const { database, subjects, find } = await historyOf(2);
  await database.write([["UPDATE tasks SET ended_at = 1 WHERE id = 't1'"]]);
  await database.write(
    subjects.flatMap((each) => [...savePassage(each, 0, { name: 'title' }, 'needle'), markIndexed(each)]),
  );
  expect(await changedSubjects(database)).toMatchObject([{ id: 't1' }]);

  await database.write([["DELETE FROM tasks WHERE id = 't1'"]]);
  expect(await find('needle')).toMatchObject([{ id: 't2' }]);
  expect(await database.all("SELECT rowid FROM words('needle')")).toHaveLength(1);
});
