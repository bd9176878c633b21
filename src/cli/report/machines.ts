// Findings for code scanning and for GitHub Actions.

import type { Log } from "sarif";
import { version } from "#assets";
import { distinct } from "../../formats/collections.ts";
import { codes, type Finding } from "../../ir/finding.ts";
import { rules } from "../../lint/rules/index.ts";
import { printable } from "./style.ts";

export function formatSarif(findings: Finding[]): string {
  const ids = distinct(findings.map(({ code }) => code));
  const describe = (id: string): string =>
    rules.find(({ code }) => code === id)?.summary ?? codes[id as keyof typeof codes];
  const log: Log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: {
          driver: {
            name: "hookport",
            version,
            rules: ids.map((id) => ({ id, shortDescription: { text: describe(id) } })),
          },
        },
        columnKind: "utf16CodeUnits",
        results: findings.map(({ code, severity, message, help, source }) => ({
          ruleId: code,
          ruleIndex: ids.indexOf(code),
          level: severity === "info" ? "note" : severity,
          message: { text: `${message}. ${help}` },
          locations: source && [
            {
              physicalLocation: {
                artifactLocation: { uri: source.file.split("/").map(encodeURIComponent).join("/") },
                region: { startLine: source.line, startColumn: source.column },
              },
            },
          ],
        })),
      },
    ],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}

export function formatGithub(findings: Finding[]): string {
  const data = (text: string): string => printable(text).replaceAll("%", "%25");
  const property = (text: string): string =>
    data(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
  return findings
    .map(({ code, severity, message, help, source }) => {
      const place = source
        ? `file=${property(source.file)},line=${source.line},col=${source.column},`
        : "";
      return `::${severity === "info" ? "notice" : severity} ${place}title=${code}::${data(`${message}. ${help}`)}\n`;
    })
    .join("");
}
