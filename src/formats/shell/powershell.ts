// PowerShell text, in the syntax that version 5.1 has too.
import { endsInSingleQuotes } from "./quoting.ts";

/** PowerShell takes typographic quotes for plain ones. */
const inSingleQuotes = (text: string): string => text.replace(/['\u2018-\u201b]/g, "$&$&");

export const powerShellText = (text: string): string => `'${inSingleQuotes(text)}'`;

/**
 * To PowerShell, `${NAME}` is not the environment's. This makes it stand for these values wherever
 * it is. At the start of a path that takes the value itself, since a variable cannot begin a command.
 */
export const withVariables = (command: string, values: Record<string, string>): string =>
  command.replace(/\$\{(\w+)\}(?=([/\\])?)/g, (whole, name, slash, at) => {
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    if (value === undefined) return whole;
    if (endsInSingleQuotes(command.slice(0, at).replaceAll("\\", "/")))
      return inSingleQuotes(value);
    return slash ? value.replace(/[^\w:\\/.-]/gu, "`$&") : `\${env:${name}}`;
  });

/** To follow a command. By itself, PowerShell turns every failure into status 1. */
export const KEEP_STATUS =
  "if (!$? -or $LASTEXITCODE -eq 2) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }";
