/**
 * For the top of a JavaScript file that the project's linters are to leave alone. The file must
 * have a `var`: ESLint reports, and `--fix` removes, a directive that silences nothing.
 */
export const NO_LINTING = `/* eslint no-var: error */
/* eslint-disable */
// @ts-nocheck
// biome-ignore-all lint: generated
// biome-ignore-all assist: generated
// biome-ignore-all format: generated
`;

/** Without all that a formatter may change. */
export const withoutLayout = (code: string): string => code.replace(/[\s"'`,;()]/g, "");
