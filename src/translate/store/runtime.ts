// The files in `.hookport/` that all owners share.

import { bridgeCode } from "#assets";
import { NO_LINTING } from "../../formats/generated-code.ts";

export const BRIDGE = "bridge.cjs";

/** The bridge that serves a data file. */
export const bridgeFor = (data: string): string =>
  data.replace(/(\.hookport\/(?:local\/)?)(?!.*\.hookport\/).*/, `$1${BRIDGE}`);

/** Prettier passes over one statement at a time, so the code is one block. */
export const bridgeText =
  (): string => `// hookport's bridge (MIT licence). It runs hooks that were written for one coding agent on another.
// Which hooks is in the *.hooks.json files beside it. hookport generates this file, and overwrites edits.
${NO_LINTING}
// prettier-ignore
{(function () {
${bridgeCode}})()}
`;

/** Without `-merge`, git would write conflict markers into a bridge that an agent is using. */
export const ATTRIBUTES = `${BRIDGE} linguist-generated -merge
*.modules.json linguist-generated
`;
