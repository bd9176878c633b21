import type { Adapter } from "../../adapters/adapter.ts";
import { disk } from "../../bridge/disk.ts";
import { isFields, tryParseJson } from "../../formats/values.ts";
import type { Manifest, ManifestTest } from "../../ir/manifest.ts";
import { InputError } from "../../ir/source.ts";
import { type InstalledHook, installedOn } from "../../play/installed.ts";
import { describeMove, type Move, moveKeys } from "../../play/moves.ts";
import type { Result } from "../../play/play.ts";
import { play } from "../../play/play.ts";
import { targetsOf } from "../../translate/options.ts";
import { type ManifestFile, readManifest } from "../../translate/read/manifest-file.ts";
import { ProjectReader } from "../../translate/read/project.ts";
import { type Arguments, type Command, defineCommand } from "../command.ts";
import { discover } from "../find-sources.ts";
import { hostsOf, options, reporting, textOption } from "../options.ts";
import { formatPlayed, type Played } from "../report/played.ts";
import { terminal, write } from "../report/style.ts";
import type { Session } from "../session.ts";

const flags = {
  shell: textOption("shell", "A shell command"),
  write: textOption("write", "A file to write"),
  edit: textOption("edit", "A file to edit"),
  content: textOption("content", "The new text, for --write or --edit"),
  read: textOption("read", "A file to read"),
  mcp: textOption("mcp", "An MCP call, as SERVER/TOOL"),
  input: textOption("input", "Its arguments, as JSON"),
  prompt: textOption("prompt", "A user's prompt"),
  event: { ...textOption("event", "Another event"), choices: ["session-start", "stop"] },
  expect: {
    ...textOption("expect", "Exit 1 unless every host gives this verdict; ask counts as block"),
    choices: ["block", "allow"],
  },
  to: { ...options.to, describe: "The hosts to play (default: those that have hooks here)" },
  scope: options.scope,
  map: options.map,
  ...reporting,
  verbose: { type: "boolean", describe: "Show what each hook read and printed" },
} as const;

type Test = Move & Partial<Pick<ManifestTest, "expect" | "only">>;

function testsOf(args: Arguments<typeof flags>, source?: ManifestFile): Test[] {
  if (moveKeys.some((key) => args[key] !== undefined)) {
    const input = tryParseJson(args.input ?? "{}");
    if (!isFields(input))
      throw new InputError(
        "--input is not a JSON object",
        `For example: --input '{"path": "a.txt"}'`,
      );
    return [{ ...(args as Test), input }];
  }
  if (!source?.manifest.tests?.length)
    throw new InputError(
      "There is nothing to play",
      "Pass --shell, --write or another event, or add tests to hookport.yaml.",
    );
  for (const [index, test] of source.manifest.tests.entries()) {
    try {
      describeMove(test);
    } catch (error) {
      throw new InputError(
        (error as Error).message,
        (error as InputError).help,
        source.at(["tests", index]),
      );
    }
  }
  return source.manifest.tests;
}

function trustNote(
  { facts, isTrusted }: Adapter,
  hooks: InstalledHook[],
  { workspace }: Session,
): string[] {
  const around = {
    root: workspace.root,
    read: (path: string) => disk.read(workspace.locate(path)),
    locate: (path: string) => workspace.locate(path),
  };
  const untrusted = hooks.filter(({ found }) => isTrusted?.(found, around) === false);
  return untrusted.length > 0
    ? [
        `${untrusted.length < hooks.length ? `${untrusted.length} of these hooks` : "These hooks"} would be skipped, as they are not trusted yet. ${facts.trustStep}`,
      ]
    : [];
}

type Host = { adapter: Adapter } & ReturnType<typeof installedOn>;

/** The hosts that were named, or else the manifest's targets and those that have hooks here. */
function hostsToPlay(
  session: Session,
  { to, map, scope = "project" }: Arguments<typeof flags>,
  manifest?: Manifest,
): Host[] {
  const wanted = to && hostsOf(to);
  const project = new ProjectReader(session.planOptions, [], { ...manifest?.events, ...map });
  const isExpected = ({ adapter }: Host): boolean =>
    scope === "project" && Boolean(manifest?.targets.includes(adapter.facts.id));
  const hasHooks = ({ adapter, hooks, notes }: Host): boolean =>
    hooks.length + notes.length > 0 && discover(session, adapter, scope).length > 0;
  const hosts = targetsOf(wanted ?? "all")
    .map((adapter) => ({ adapter, ...installedOn(adapter, scope, project) }))
    .filter((host) => wanted || isExpected(host) || hasHooks(host));
  if (hosts.length > 0) return hosts;
  throw new InputError(
    `Found no ${scope} hooks to test`,
    session.orAbove("Convert or generate some first, or choose with -C DIR or --scope."),
  );
}

const hostsFor = ({ only }: Test, hosts: Host[]): Host[] =>
  hosts.filter(({ adapter }) => only?.includes(adapter.facts.id) ?? true);

async function playTest(test: Test, hosts: Host[], { workspace }: Session): Promise<Played> {
  const { expect } = test;
  const name = describeMove(test);
  if (hosts.length === 0)
    throw new InputError(
      `No host is left to play "${name}"`,
      'Check its "only" against the targets and --to.',
    );
  const results: Result[] = [];
  for (const { adapter, hooks } of hosts) {
    const found = await play(adapter, hooks, test, {
      root: workspace.root,
      locate: (path) => workspace.locate(path),
    });
    const unguarded: Result = {
      host: adapter.facts.id,
      verdict: "allow",
      milliseconds: 0,
      runs: [],
      notes: ["hooks never see such a call"],
    };
    results.push(...(found.length > 0 ? found : [unguarded]));
  }
  const judged = results.map((result) => ({
    ...result,
    passed: expect && (result.verdict === "allow") === (expect === "allow"),
  }));
  return { name, expect, results: judged };
}

async function run(session: Session, args: Arguments<typeof flags>): Promise<number> {
  const file = session.manifest();
  const source = file && readManifest(file);
  const tests = testsOf(args, source);
  const hosts = hostsToPlay(session, args, source?.manifest);

  // A user's plugin runs in this process, and must not print into the report.
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const played: Played[] = [];
  for (const test of tests.filter((each) => !args.to || hostsFor(each, hosts).length > 0)) {
    played.push(await playTest(test, hostsFor(test, hosts), session));
  }
  const notes = hosts.flatMap(({ adapter, hooks, notes }) =>
    [...notes, ...trustNote(adapter, hooks, session)].map((message) => ({
      host: adapter.facts.id,
      message,
    })),
  );
  write(
    "stdout",
    args.format === "json"
      ? `${JSON.stringify({ tests: played, notes }, null, 2)}\n`
      : formatPlayed(played, notes, terminal("stdout"), args.verbose),
  );
  // A plugin may have left a timer running.
  process.exit(
    Number(played.some(({ results }) => results.some(({ passed }) => passed === false))),
  );
}

export const testCommand: Command = defineCommand({
  usage: "test",
  summary: "Play an event against each host's installed hooks",
  details:
    "Runs the hooks, with no agent and no model, and never the command itself. Without an event, it runs the tests in hookport.yaml.",
  flags,
  examples: {
    'test --shell "git push --force" --expect block': "Is this blocked everywhere?",
    "test --write .env --verbose": "See each hook's input and output",
    test: "Run the suite in hookport.yaml",
  },
  run,
});
