import { describe, expect, test } from "vitest";
import { convert, InputError, normalize } from "../src/index.ts";
import { corpus } from "./support/corpus.js";
import { applied } from "./support/project.js";

const run = ({ host, path, text }, project) =>
  convert({ sources: [{ path, text }], from: host, to: "all", scope: "project", project });

describe.skipIf(corpus.length === 0)("the corpus", () => {
  test.each(corpus.filter(({ status }) => status === "ok"))(
    "$file converts with every handler accounted for",
    (file) => {
      const report = run(file);
      expect(report.hooks).toHaveLength(file.handlers);
      for (const { name, targets } of report.hooks) {
        for (const [host, { grade }] of Object.entries(targets)) {
          const explained = report.findings.some(
            (finding) =>
              finding.hooks.includes(name) && finding.host === host && finding.severity !== "info",
          );
          const isUnverified =
            host === "afk" &&
            grade === "approximate" &&
            report.findings.some(({ code }) => code === "unverified");
          expect(explained || isUnverified, `${name} on ${host} is ${grade}`).toBe(
            grade === "dropped" || grade === "approximate",
          );
        }
      }
      expect(
        run(file, applied({}, report)).files.filter(({ change }) => change !== "unchanged"),
      ).toEqual([]);
    },
  );

  test.each(corpus)(
    "$file is normalized once and for all, or refused at a line",
    ({ host, path, text, status, handlers }) => {
      const tidy = (given) =>
        normalize({ sources: [{ path, text: given }], from: host }).files[0].text;
      let repaired;
      try {
        repaired = tidy(text);
      } catch (error) {
        expect([error instanceof InputError, error.source.line > 0, status]).toEqual([
          true,
          true,
          expect.not.stringMatching(/^ok$/),
        ]);
        return;
      }
      expect(tidy(repaired)).toBe(repaired);
      if (status === "ok") expect(repaired).toBe(text);
      expect(run({ host, path, text: repaired }).hooks).toHaveLength(handlers);
    },
  );

  test.each(corpus.filter(({ status }) => status !== "ok"))(
    "$file converts with a finding, or is refused at a line",
    (file) => {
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
    },
  );
});
