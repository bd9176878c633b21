// Run as `node bridge.cjs HOST EVENT DATA_FILE`, or imported by a host whose hooks are callbacks.
import { serveProcess } from "./process.ts";

export { embed } from "./embed.ts";

if (require.main === module) void serveProcess(process.argv.slice(2));
