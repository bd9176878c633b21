import { test } from "vitest";
import { isWindows } from "./process.js";

/** For a test that needs sh, git, links or file modes, none of which can be had under Wine. */
export const posixTest = test.skipIf(isWindows);
