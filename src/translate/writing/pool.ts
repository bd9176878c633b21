/** Takes an item out of a pool of equals. */
export function pool<Item>(items: Item[], keyOf: (item: Item) => string): (key: string) => Item | undefined {
  const byKey = new Map<string, Item[]>();
  for (const item of items.toReversed()) {
    const key = keyOf(item);
    if (!byKey.get(key)?.push(item)) byKey.set(key, [item]);
  }
  return (key) => byKey.get(key)?.pop();
}
