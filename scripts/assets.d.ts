/** The package's version. */
export const version: string;

/** The bridge and each protocol, bundled, by their paths in `.hookport/`. */
export const runtimeFiles: Record<string, string>;
