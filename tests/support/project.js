import { cpSync, existsSync } from "node:fs";
import { onTestFinished } from "vitest";
import { checkout, hookport } from "./process.js";
import { put, scratch } from "./scratch.js";

/**
 * A scratch project that goes when the test ends. `hookport` takes a command line; `report` adds
 * `--format json`.
 */
export function project(files, folder) {
  const box = scratch(files, folder);
  onTestFinished(box.remove);
  const words = (line) => (Array.isArray(line) ? line : line.split(" "));
  return {
    ...box,
    has: (name) => existsSync(`${box.project}/${name}`),
    put: (more) => put(box.project, more),
    hookport: (line, options) => hookport(box, words(line), options),
    async report(line, options) {
      const { status, stdout, stderr } = await hookport(
        box,
        [...words(line), "--format", "json"],
        options,
      );
      const report = JSON.parse(stdout || "{}");
      return { status, stderr, ...report, codes: report.findings?.map(({ code }) => code) };
    },
  };
}

/** A scratch project that starts as a copy of one of `examples/`. */
export function example(name, files) {
  const box = project(files);
  cpSync(`${checkout}examples/${name}`, box.project, { recursive: true });
  return box;
}

/** The files after a report's edits, for use as the library's `project`. */
export function applied(files, report) {
  const edited = {
    ...files,
    ...Object.fromEntries(report.files.map(({ path, text }) => [path, text])),
  };
  return Object.fromEntries(Object.entries(edited).filter(([, text]) => text !== undefined));
}
