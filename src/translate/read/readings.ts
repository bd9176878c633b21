import type { Adapter, ParsedFile } from "../../adapters/adapter.ts";
import { memo } from "../../formats/collections.ts";
import type { Project, SourceFile } from "../../ir/source.ts";

const readingsIn = memo((_: Project) => new Map<string, { text: string; parsed: ParsedFile }>());

/** One plan looks at a file for several reasons. */
export function readOnce(adapter: Adapter, file: SourceFile, project: Project): ParsedFile {
  const [readings, key] = [readingsIn(project), `${adapter.facts.id} ${file.path}`];
  const known = readings.get(key);
  const parsed = known?.text === file.text ? known.parsed : adapter.read(file, project);
  readings.set(key, { text: file.text, parsed });
  return parsed;
}
