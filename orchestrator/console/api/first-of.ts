/** The first few of a list that may be long. */
export function firstOf<Item>(items: Iterable<Item>, limit: number): Item[] {
  const first: Item[] = [];
  for (const item of items) if (first.push(item) >= limit) break;
  return first;
}
