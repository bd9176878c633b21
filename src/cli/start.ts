// The `hookport` bin.
import { runCommandIn } from "./code-cache.ts";

runCommandIn(__dirname);
