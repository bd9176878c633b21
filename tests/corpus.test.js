import { describe, expect, test } from "vitest";
import { convert, hostIds, InputError } from "../dist/index.js";
import { corpus } from "./support/corpus.js";
import { applied } from "./support/project.js";

const known = corpus.filter(({ host }) => hostIds.includes(host));
const run = ({ host, path, text }, project) => convert({ sources: [{ path, text }], from: host, to: "all", scope: "project", project });

describe.skipIf(corpus.length === 0)("the corpus", () => {
  test.each(known.filter(({ status }) => status === "ok"))("$file converts with every handler accounted for", (file) => {
    const report = run(file);
    expect(report.hooks).toHaveLength(file.handlers);
    for (const { name, targets } of report.hooks) {
      for (const [host, { grade }] of Object.entries(targets)) {
        const explained = report.findings.some((finding) => finding.hook === name && finding.host === host && finding.severity !== "info");
        const isUnverified = host === "afk" && grade === "approximate" && report.findings.some(({ code }) => code === "unverified");
        expect(explained || isUnverified, `${name} on ${host} is ${grade}`).toBe(grade === "dropped" || grade === "approximate");
      }
    }
    expect(run(file, applied({}, report)).files.filter(({ change }) => change !== "unchanged")).toEqual([]);
  });

  test.each(known.filter(({ status }) => status !== "ok"))("$file converts with a finding, or is refused at a line", (file) => {
    let report;
    try {
      report = run(file);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      expect(error.source.line).toBeGreaterThan(0);
      return;
    }
    expect(report.hooks).toHaveLength(file.handlers);
    expect(report.findings.some(({ severity }) => severity !== "info")).toBe(true);
  });
});
