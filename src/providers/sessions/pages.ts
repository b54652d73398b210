const mostItems = 10_000;

/** Fetches every page of a list. Stops early if a cursor repeats, or at `mostItems`. */
export async function allPages<Item>(
  page: (cursor: string | undefined) => Promise<[items: Item[], next: string | undefined]>,
): Promise<Item[]> {
  const all: Item[] = [];
  const seen = new Set<string | undefined>();
  for (let cursor: string | undefined; !seen.has(cursor) && all.length < mostItems;) {
    seen.add(cursor);
    const [items, next] = await page(cursor);
    all.push(...items.slice(0, mostItems));
    cursor = next || undefined;
  }
  return all;
}
