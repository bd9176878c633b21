/** Remembers a function's result for each object, which must not change afterwards. */
export function memo<Key extends object, Result>(
  compute: (key: Key) => Result,
): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    const result = results.get(key) ?? compute(key);
    results.set(key, result);
    return result;
  };
}

/**
 * Returns a function that hands out the next item with a key. Each item is handed out only once.
 */
export function takeOnceBy<Item>(
  items: Item[],
  keyOf: (item: Item) => string,
): (key: string) => Item | undefined {
  const byKey = groupBy(items.toReversed(), keyOf);
  return (key) => byKey.get(key)?.pop();
}

export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export const distinct = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];
