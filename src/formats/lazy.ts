import { createRequire } from "node:module";

/** Loads a library on first use. Most runs read only JSON, and these parsers take longer to load than such a run. */
export const load: <Library>(name: string) => Library = createRequire(import.meta.url);
