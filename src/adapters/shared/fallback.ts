// What a shell answers in the bridge's place.
import { powerShellText } from "../../formats/shell/powershell.ts";
import { grouped, shellWord } from "../../formats/shell/quoting.ts";
import type { Reply } from "../protocol.ts";

/** A POSIX command that gives the reply. The bridge's own `refusal` status, if not 0, stays. */
export function replyCommand({ status, stdout, stderr }: Reply, refusal = 0): string {
  const steps = [
    refusal !== 0 && `[ $? = ${refusal} ] && exit ${refusal}`,
    stdout && `printf %s ${shellWord(stdout)}`,
    stderr && `echo ${shellWord(stderr)} >&2`,
    status !== 0 && `exit ${status}`,
  ].filter(Boolean);
  return steps.length > 1 ? grouped(steps.join("; ")) : steps[0] || "true";
}

/** The same in PowerShell, which would lose a status. */
export const powerShellReply = ({ stdout, stderr }: Reply): string =>
  [
    stdout && powerShellText(stdout),
    stderr && `[Console]::Error.WriteLine(${powerShellText(stderr)})`,
  ]
    .filter(Boolean)
    .join("; ");

/** To follow the command that starts the bridge. */
export const orInPowerShell = (fallback: Reply): string =>
  `; if (!$?) { ${powerShellReply(fallback)} }; exit 0`;
