// On real hosts, a block holds through the bridge's own trouble.

import { describe, expect, test } from "vitest";
import { convertedHooks } from "./converted.js";
import { hostsLabelled } from "./drivers/index.js";
import { binaries } from "./drivers/model.js";

const [claudeCode, codex, gemini, copilot] = hostsLabelled(
  "Claude Code",
  "Codex",
  "Gemini CLI",
  "Copilot CLI",
);

const refusing = (word, reason = "echo REASON") =>
  `grep -qE '${word}' && { ${reason} >&2; exit 2; }; true`;
const guards = (reason) => [
  { on: "PreToolUse", matcher: "Bash", command: refusing("denied", reason) },
  { on: "UserPromptSubmit", command: refusing('"prompt":"secret', reason) },
  { on: "Stop", command: `tee -a stops | ${refusing('active":false', reason)}` },
];

async function expectBlocks(box, host) {
  await host.play(box, { steps: [{ shell: "touch denied" }, { shell: "touch fine" }] });
  expect([box.has("denied"), box.has("fine"), box.read("stops").trim().split("\n").length]).toEqual(
    [false, true, 2],
  );
  expect((await host.play(box, { prompt: "secret" })).told).not.toContain("secret");
}

/** Only the bridge meets the trouble, not the host. */
function withNode(box, line) {
  box.put({ "bin/node": `#!/bin/sh\n${line} "$@"\n` });
  box.env.PATH = `${box.project}/bin:${box.env.PATH}`;
  return box;
}

describe.each([claudeCode, codex, gemini, copilot])("on $label", (host) => {
  test("with Node 16, and a TMPDIR that cannot be written", async () => {
    await expectBlocks(
      withNode(
        await convertedHooks(host, ...guards()),
        `TMPDIR=/dev/null/tmp exec ${binaries}/node-16/bin/node`,
      ),
      host,
    );
  });

  test("with a reason of 10 MB", async () => {
    await expectBlocks(
      await convertedHooks(host, ...guards("head -c 10500000 /dev/zero | tr '\\0' x")),
      host,
    );
  });
});
