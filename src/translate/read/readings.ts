import type { Adapter, Reading } from "../../adapters/adapter.ts";
import { memo } from "../../formats/collections.ts";
import type { Project, SourceFile } from "../../ir/source.ts";

const readingsIn = memo((_: Project) => new Map<string, { text: string; reading: Reading }>());

/** One plan looks at a file for several reasons. */
export function readOnce(adapter: Adapter, file: SourceFile, project: Project): Reading {
  const [readings, key] = [readingsIn(project), `${adapter.facts.id} ${file.path}`];
  const known = readings.get(key);
  const reading = known?.text === file.text ? known.reading : adapter.read(file, project);
  readings.set(key, { text: file.text, reading });
  return reading;
}
