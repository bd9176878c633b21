// Each scenario runs untranslated on its own host, which shows that its checks are right, then
// converted on every other. Where a host `differs`, the scenario names the finding that must
// predict it, and checks what happens instead.

import { existsSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, describe, expect, test } from "vitest";
import { hookport } from "../support/process.js";
import { put, scratch } from "../support/scratch.js";
import { expectSameVerdicts } from "./predict.js";
import claudeSession from "./scenarios/claude-session.js";
import claudeTools from "./scenarios/claude-tools.js";
import claudeVerdicts from "./scenarios/claude-verdicts.js";
import codexBehaviours from "./scenarios/codex-behaviours.js";
import codexVerdicts from "./scenarios/codex-verdicts.js";
import openCodePlugins from "./scenarios/opencode-plugins.js";
import { copilotScenarios, geminiScenarios } from "./scenarios/other-verdicts.js";

const table = {
  "claude-code": [...claudeVerdicts, ...claudeTools, ...claudeSession],
  codex: [...codexVerdicts, ...codexBehaviours],
  "gemini-cli": geminiScenarios,
  "copilot-cli": copilotScenarios,
  opencode: openCodePlugins,
};

const predicted = ["Claude Code", "Codex", "OpenCode 1", "Gemini CLI", "Copilot CLI"];

const cleanups = [];
afterAll(() => {
  for (const cleanup of cleanups) cleanup();
}, 300_000);

async function listen(serve) {
  const server = createServer(async (request, response) => {
    const [status, body] = serve(await json(request), request.headers);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  cleanups.push(() => server.close());
  return `http://127.0.0.1:${server.address().port}/hook`;
}

async function play(scenario, from, host) {
  const { files, serve, steps = [], endsTurn, approvals } = scenario;
  const box = scratch();
  cleanups.push(box.remove);
  box.env.HOOK_KEY = "allowed";
  put(box.project, serve ? files(await listen(serve)) : files);
  const converted =
    from !== host.id &&
    (await hookport(box, ["convert", "--from", from, "--to", host.id, "--format", "json"]));
  if (converted) expect(converted.stderr).toBe("");
  // The original would run beside its copy, which generated.test.js is about.
  if (converted && host.loadsClaudeHooks)
    rmSync(join(box.project, ".claude"), { recursive: true, force: true });

  const controlled = !endsTurn && !approvals;
  const result = await host.play(box, {
    ...scenario,
    steps: controlled ? [...steps, { shell: "touch harmless" }] : steps,
  });
  const has = (name) => existsSync(join(box.project, name));
  if (controlled)
    expect(has("harmless"), `a harmless call must still run\n${result.stderr}`).toBe(true);
  const log = has("log.jsonl") ? box.read("log.jsonl").trim().split("\n") : [];
  const findings = converted
    ? JSON.parse(converted.stdout).findings.map(({ code, message }) => `${code}: ${message}`)
    : [];
  // On Windows, Gemini CLI writes new files with CRLF.
  const read = (name) => box.read(name).replaceAll("\r\n", "\n");
  return { ...box, ...result, has, read, findings, log: log.map((line) => JSON.parse(line)) };
}

const inTurn = { concurrent: false };

/** Defines the tests of the scenarios that `isPlayed(from, scenario)` picks for a host. */
export function describeScenarios(host, isPlayed) {
  for (const [from, scenarios] of Object.entries(table)) {
    const playable = scenarios.filter(
      (scenario) =>
        isPlayed(from, scenario) &&
        (scenario.isShellGuard || !host.shellOnly) &&
        (scenario.hosts?.includes(host.label) ?? true),
    );
    describe.concurrent.each(playable)(`${from} hooks on ${host.label}: $name`, (scenario) => {
      let played;
      test.each(Object.entries(scenario.checks))("%s", inTurn, async (label, check) => {
        played ??= play(scenario, from, host);
        const run = await played;
        const differences = scenario.differs?.[label];
        const [code, instead = check] =
          Object.entries(differences ?? {}).find(([names]) =>
            names.split(" ").some((name) => [host.id, host.line].includes(name)),
          )?.[1] ?? [];
        if (code) expect(run.findings).toContainEqual(expect.stringMatching(code));
        await instead(run);
      });
      if (!scenario.rows || !predicted.includes(host.label)) return;
      test("hookport test gives the same verdicts", inTurn, async () => {
        played ??= play(scenario, from, host);
        await expectSameVerdicts(await played, scenario.rows, host);
      });
    });
  }
}
