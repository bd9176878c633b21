// The `hookport` bin. Compiling the command takes longer than most runs, so the build leaves V8's code cache beside it.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";

/** Set for the one run by which the build fills the cache. */
declare const FILLS_CACHE: boolean;

const filename = `${__dirname}/cli.cjs`;
const cache = `${__dirname}/cli.${process.version}-${process.platform}-${process.arch}.cache`;
const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData: existsSync(cache) ? readFileSync(cache) : undefined });
if (FILLS_CACHE) process.on("exit", () => writeFileSync(cache, script.createCachedData()));

// Many runs need none of these, so they load on first use.
const later = /^(node:)?(child_process|crypto|vm|url)$/;
const lazily = (id: string): unknown => (later.test(id) ? new Proxy({}, { get: (_, name) => require(id)[name] }) : require(id));
script.runInThisContext()(Object.assign(lazily, { main: require.main }), filename, __dirname);
