import { describe, expect, test } from "vitest";
import { convert } from "../../src/index.ts";
import { corpus } from "../support/corpus.js";
import { applied, project } from "../support/project.js";
import { codex } from "./drivers/codex.js";

const files = corpus.filter(({ status }) => status === "ok");

describe.skipIf(corpus.length === 0)(
  "Codex lists what the corpus converts to, without a warning",
  () => {
    test.each(files)("$file", async ({ host, path, text }) => {
      // Under another name, so that Codex's own files are written anew.
      const sources = [{ path: `from/${path}`, text }];
      const written = applied(
        {},
        convert({
          sources,
          from: host,
          to: ["codex"],
          scope: "project",
          accept: ["scope-widened"],
        }),
      );
      const groups = Object.values(
        JSON.parse(written[".codex/hooks.json"] ?? '{"hooks":{}}').hooks,
      ).flat();
      const { hooks, warnings, errors } = await codex.listHooks(project(written));
      expect({ warnings, errors, count: hooks.length }).toEqual({
        warnings: [],
        errors: [],
        count: groups.length,
      });
    });
  },
);
