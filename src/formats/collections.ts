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

/** `Map.groupBy`, typed so that no group is empty. */
export const groupBy = <Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> => Map.groupBy(items, keyOf) as Map<Key, [Item, ...Item[]]>;

export const distinct = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];

/** `first`, with each item that only `second` has put after the one that it follows there. */
export function mergeInOrder<Item>(first: Item[], second: Item[]): Item[] {
  const known = new Set(first);
  const followers = new Map<Item | undefined, Item[]>();
  let last: Item | undefined;
  for (const item of second) {
    if (known.has(item)) last = item;
    else if (!followers.get(last)?.push(item)) followers.set(last, [item]);
  }
  if (followers.size === 0) return first;
  return [
    ...(followers.get(undefined) ?? []),
    ...first.flatMap((item) => [item, ...(followers.get(item) ?? [])]),
  ];
}

/** The first item with each key. */
export const distinctBy = <Item>(items: Item[], keyOf: (item: Item) => string): Item[] =>
  [...groupBy(items, keyOf).values()].map(([first]) => first);

/** Every item, as often as the list that has it most often. */
export function unionBy<Item>(lists: Item[][], keyOf: (item: Item) => string): Item[] {
  const [first = [], ...rest] = lists;
  const all = [...first];
  for (const list of rest) {
    const take = takeOnceBy(all, keyOf);
    for (const item of list) if (!take(keyOf(item))) all.push(item);
  }
  return all;
}
