import type { Position, SourceFile } from "../ir/source.ts";

/** Turns offsets into lines and columns, both counted from 1. */
export function locator({ path, text }: SourceFile): (offset: number) => Position {
  const starts = [text.startsWith("\uFEFF") ? 1 : 0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return (offset) => {
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { file: path, line: low + 1, column: Math.max(offset - (starts[low] ?? 0), 0) + 1 };
  };
}
