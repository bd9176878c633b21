import type { Rule } from "../rule.ts";
import { bashSyntax } from "./bash-syntax.ts";
import { deadMatcher } from "./dead-matcher.ts";
import { devStdin } from "./dev-stdin.ts";
import { duplicateKey } from "./duplicate-key.ts";
import { exitStatusLost } from "./exit-status-lost.ts";
import { fileDropped } from "./file-dropped.ts";
import { firesTwice } from "./fires-twice.ts";
import { guardCannotBlock } from "./guard-cannot-block.ts";
import { ignoredMatcher } from "./ignored-matcher.ts";
import { invalidEntry } from "./invalid-entry.ts";
import { literalSecret } from "./literal-secret.ts";
import { missesPowerShell } from "./misses-powershell.ts";
import { missingScript } from "./missing-script.ts";
import { needsPosixShell } from "./needs-posix-shell.ts";
import { noTerminal } from "./no-terminal.ts";
import { patchSlipsPast } from "./patch-slips-past.ts";
import { relativeScript } from "./relative-script.ts";
import { scopeOverrides } from "./scope-overrides.ts";
import { timeoutUnit } from "./timeout-unit.ts";
import { unknownEvent } from "./unknown-event.ts";
import { unknownKey } from "./unknown-key.ts";
import { unquotedPath } from "./unquoted-path.ts";
import { unsetVariable } from "./unset-variable.ts";
import { unsupportedHandler } from "./unsupported-handler.ts";
import { wideMatcher } from "./wide-matcher.ts";

export const rules: Rule[] = [
  fileDropped,
  invalidEntry,
  duplicateKey,
  unknownEvent,
  unknownKey,
  unsupportedHandler,
  deadMatcher,
  ignoredMatcher,
  wideMatcher,
  timeoutUnit,
  unsetVariable,
  relativeScript,
  unquotedPath,
  missingScript,
  bashSyntax,
  devStdin,
  noTerminal,
  guardCannotBlock,
  patchSlipsPast,
  firesTwice,
  scopeOverrides,
  literalSecret,
  needsPosixShell,
  exitStatusLost,
  missesPowerShell,
];
