// Run as `node bridge.cjs HOST EVENT DATA_FILE`, or imported by a host whose hooks are callbacks.
import { type EmbeddedEntry, embedIn } from "./embed.ts";
import { serveProcess } from "./process.ts";
import { loadProtocol } from "./protocols.ts";
import { systemWith } from "./system.ts";

export const embed = (host: string, entries: EmbeddedEntry[]): object | undefined =>
  embedIn(host, entries, systemWith(loadProtocol));

if (require.main === module) void serveProcess(process.argv.slice(2), systemWith(loadProtocol));
