/** The bridge and each protocol, bundled, by their paths in `.hookport/`. The build fills this in. */
declare const RUNTIME_FILES: Record<string, string>;

export const runtimeNames = (): string[] => Object.keys(RUNTIME_FILES);

/** The files that entries with these protocols need. */
export function runtimeFor(protocols: string[]): Record<string, string> {
  const names = protocols.length > 0 ? ["bridge.cjs", ...protocols.map((id) => `protocols/${id}.cjs`)] : [];
  return Object.fromEntries(Object.entries(RUNTIME_FILES).filter(([name]) => names.includes(name)));
}
