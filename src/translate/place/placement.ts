import type { Finding, Grade } from "../../ir/finding.ts";
import type { Hook, HostHook } from "../../ir/hook.ts";
import type { Installation } from "../read/installations.ts";
import type { EntrySetting } from "./native.ts";
import type { Route } from "./route.ts";

/** How one hook gets onto one target. */
export interface Placement {
  grade: Grade;
  findings: Finding[];
  /** The hook as an entry that the target runs by itself. */
  direct?: HostHook;
  /** That entry returns to the file that it was written in, and so is its author's again. */
  isOriginal?: boolean;
  /** Or the events on which the bridge runs it. */
  routes?: Route[];
}

export interface PlacedHook extends Placement {
  /** The hook as it was read, and the variant of it that this target gets. */
  given: Hook;
  hook: Hook;
}

export interface PlacedInstallation extends Installation, Pick<EntrySetting, "withOwnCopies"> {
  placed: PlacedHook[];
}

export const dropped = (...findings: Finding[]): Placement => ({ grade: "dropped", findings });

export const isWritten = ({ direct, routes }: Placement): boolean => Boolean(direct ?? routes);

/** Any finding but an `info` is a loss, and lowers the grade. */
export function withLosses(placement: Placement, more: Finding[]): Placement {
  if (more.length === 0) return placement;
  const { grade, findings, direct, isOriginal, routes } = placement;
  const isLossy = grade !== "dropped" && more.some(({ severity }) => severity !== "info");
  return {
    grade: isLossy ? "approximate" : grade,
    findings: more.concat(findings),
    direct,
    isOriginal,
    routes,
  };
}
