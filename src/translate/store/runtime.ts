import { runtimeFiles } from "#assets";

export const runtimeNames = (): string[] => Object.keys(runtimeFiles);

/** The files that entries with these protocols need. */
export function runtimeFor(protocols: string[]): Record<string, string> {
  const names =
    protocols.length > 0 ? ["bridge.cjs", ...protocols.map((id) => `protocols/${id}.cjs`)] : [];
  return Object.fromEntries(Object.entries(runtimeFiles).filter(([name]) => names.includes(name)));
}
