// Runs the built command once, and adds what that has compiled to its code cache.
import { writeFileSync } from "node:fs";
import { cacheIn, runCommandIn } from "../src/cli/code-cache.ts";

const script = runCommandIn(__dirname);
process.on("exit", () => writeFileSync(cacheIn(__dirname), script.createCachedData()));
