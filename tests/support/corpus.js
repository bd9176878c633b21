import { existsSync, readFileSync } from "node:fs";
import { checkout } from "./process.js";

const folder = `${checkout}../shared/corpus`;

function read() {
  const [header, ...rows] = readFileSync(`${folder}/index.tsv`, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  return rows
    .map((row) => Object.fromEntries(header.map((name, index) => [name, row[index]])))
    .map((row) => ({
      ...row,
      handlers: Number(row.handlers),
      text: readFileSync(`${folder}/${row.file}`, "utf8"),
    }));
}

/**
 * Published configs, `{file, host, path, handlers, status, text}`. Their commands are never run.
 */
export const corpus = existsSync(folder) ? read() : [];
if (corpus.length === 0)
  console.warn("Skipping the corpus tests: there is no ../shared/corpus beside this checkout.");
