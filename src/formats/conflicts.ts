// The markers that git leaves in a file that it could not merge.

export interface MergeConflict {
  /** From the first marker to the end of the last. */
  start: number;
  end: number;
  ours: string;
  theirs: string;
}

export function conflictsIn(text: string): MergeConflict[] {
  if (!text.includes("<<<<<<<")) return [];
  const markers = [...text.matchAll(/(?<=^\uFEFF?)([<|=>])\1{6,}(?: .*)?(?:\r?\n|$)/gm)];
  const kinds = markers.map(([, kind]) => kind).join("");
  const startOf = (place: number): number => markers[place]?.index ?? 0;
  const endOf = (place: number): number => startOf(place) + (markers[place]?.[0].length ?? 0);
  return [...kinds.matchAll(/<\|?=>/g)].map(({ 0: run, index: first }) => {
    const last = first + run.length - 1;
    return {
      start: startOf(first),
      end: endOf(last),
      ours: text.slice(endOf(first), startOf(first + 1)),
      theirs: text.slice(endOf(last - 1), startOf(last)),
    };
  });
}

/** The text with each conflict replaced by what `choose` gives for it. */
export function resolved(
  text: string,
  conflicts: MergeConflict[],
  choose: (conflict: MergeConflict) => string,
): string {
  const parts = conflicts.map(
    (conflict, index) =>
      text.slice(conflicts[index - 1]?.end ?? 0, conflict.start) + choose(conflict),
  );
  return parts.join("") + text.slice(conflicts.at(-1)?.end ?? 0);
}

/** Our side, then theirs. A text without conflicts is its only side. */
export function sidesOf(text: string): string[] {
  const conflicts = conflictsIn(text);
  if (conflicts.length === 0) return [text];
  return (["ours", "theirs"] as const).map((side) =>
    resolved(text, conflicts, (conflict) => conflict[side]),
  );
}
