/** Remembers a function's result for each object, which must not change afterwards. */
export function memo<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    const result = results.get(key) ?? compute(key);
    results.set(key, result);
    return result;
  };
}

/** Takes an item out of a pool of equals. */
export function pool<Item>(items: Item[], keyOf: (item: Item) => string): (key: string) => Item | undefined {
  const byKey = new Map<string, Item[]>();
  for (const item of items.toReversed()) {
    const key = keyOf(item);
    if (!byKey.get(key)?.push(item)) byKey.set(key, [item]);
  }
  return (key) => byKey.get(key)?.pop();
}
