import type { InputError, Project } from "../../ir/source.ts";
import { framer, type Terminal, where, wrap } from "./style.ts";

export function formatError(
  { message, help, source }: InputError,
  read: Project,
  terminal: Terminal,
): string {
  const { colors } = terminal;
  const lines = [
    `${colors.bold(colors.red("error:"))} ${wrap(message, terminal, 7, 2)}`,
    ...(source ? [`  ${colors.cyan(where(source))}`, ...framer(read, terminal)(source)] : []),
    ...(help ? [`  ${colors.bold("help:")} ${wrap(help, terminal, 8, 8)}`] : []),
  ];
  return `${lines.join("\n")}\n`;
}
