import { closest, distance } from "fastest-levenshtein";

export const slug = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 40)
    .replace(/^-|-$/g, "");

export const listed = (items: readonly string[], joint = "and"): string =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} ${joint} ${items.at(-1)}` : items.join("");

/** The known name that `name` is probably a misspelling of. */
export function suggest(name: string, known: readonly string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, "");
  const typed = plain(name.slice(0, 100));
  const nearest = known.length > 0 ? closest(typed, known.map(plain)) : "";
  const isNear =
    distance(typed, nearest) <= Math.min(2, typed.length / 3) ||
    (typed.length > 3 && nearest.startsWith(typed) && nearest.length - typed.length < 3);
  return isNear ? known.find((candidate) => plain(candidate) === nearest) : undefined;
}
