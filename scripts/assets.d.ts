/** The package's version. */
export const version: string;

/** The bridge with every protocol, as one CommonJS module. */
export const bridgeCode: string;
