import { basename } from "node:path";
import { adapters, type HostId, hostIds } from "../../adapters/index.ts";
import { slug } from "../../formats/words.ts";
import type { SourceFile } from "../../ir/source.ts";
import { InputError } from "../../ir/source.ts";
import { gather, gatherMore } from "../../translate/gather.ts";
import type { Report } from "../../translate/report.ts";
import type { FileEdit } from "../../translate/write/pending-files.ts";
import { refuseHome } from "../../workspace/edits.ts";
import { type Arguments, type Command, defineCommand } from "../command.ts";
import { sourcesOf } from "../find-sources.ts";
import { hostsOf, options, reporting } from "../options.ts";
import type { Session } from "../session.ts";

const PATH = "hookport.yaml";
const SCHEMA = "node_modules/hookport/dist/hookport.schema.json";
const EXAMPLE = `hooks:
  # - name: no-force-push
  #   on: before-tool
  #   tools: [shell]
  #   run: ./hooks/guard.sh
`;

const flags = {
  to: { ...options.to, describe: "The targets (default: the hosts that have hooks here)" },
  owner: { ...options.owner, describe: "The manifest's name (default: the folder's)" },
  merge: {
    type: "boolean",
    conflicts: ["to", "owner", "force"],
    describe: `Add to ${PATH} the hooks that its hosts have got by hand since`,
  },
  force: { type: "boolean", describe: `Write over an existing ${PATH}` },
  "dry-run": options["dry-run"],
  accept: options.accept,
  map: options.map,
  ...reporting,
} as const;

/** Writes the manifest with the report's files, and says what to do next. */
function conclude(session: Session, report: Report, manifest: FileEdit, next: string): number {
  refuseHome({ files: [manifest] }, session.workspace);
  const title = `${next} ${manifest.path}, then write each target's files`;
  return session.conclude({
    ...report,
    hooks: session.options.format === "json" ? report.hooks : [],
    files: [manifest, ...report.files],
    steps: manifest.change === "unchanged" ? [] : [{ title, commands: ["hookport generate"] }],
  });
}

function mergeInto(session: Session, manifest: SourceFile): number {
  const { text, ...report } = gatherMore({ ...session.planOptions, manifest });
  const change = text === manifest.text ? "unchanged" : "updated";
  const edit: FileEdit = { path: manifest.path, change, text, before: manifest.text };
  return conclude(session, report, edit, "Look over what was added to");
}

function run(session: Session, { to, owner, force, merge }: Arguments<typeof flags>): number {
  const { workspace, planOptions } = session;
  const existing = session.manifest();
  if (existing && merge) return mergeInto(session, existing);
  if (existing && (!force || existing.path !== PATH))
    throw new InputError(
      `${existing.path} exists already`,
      "Pass --merge to add the hooks that it lacks, or --force to gather all anew.",
    );
  const sources = adapters.flatMap((host) =>
    sourcesOf(session, host, "project").map((file) => ({ ...file, host: host.facts.id as HostId })),
  );
  const wanted = to && hostsOf(to);
  const header = workspace.exists(SCHEMA) ? `# yaml-language-server: $schema=${SCHEMA}\n` : "";
  const name =
    owner ??
    (existing && /^name: *["']?([^"'\n#]*[^"'\s#])/m.exec(existing.text)?.[1]) ??
    (slug(basename(workspace.root)) || "hooks");
  const { text, ...report } = gather({
    ...planOptions,
    sources,
    name,
    header,
    targets: wanted === "all" ? hostIds : wanted,
  });
  const isEmpty = text.endsWith("\nhooks: []\n");
  const starter = text
    .replace("targets: []", `targets: [${hostIds.slice(0, 2).join(", ")}]`)
    .replace("hooks: []\n", EXAMPLE);
  const manifest: FileEdit = {
    path: PATH,
    change: existing ? "updated" : "created",
    text: isEmpty ? starter : text,
    before: existing?.text,
  };
  return conclude(
    session,
    report,
    manifest,
    isEmpty ? "Add your hooks to" : "Look over what was gathered in",
  );
}

export const initCommand: Command = defineCommand({
  usage: "init",
  summary: `Gather the project's hooks into ${PATH}`,
  details:
    "Reads every host's project files, and joins hooks that run the same script. The hosts' files change only when you run generate.",
  flags,
  examples: {
    init: "Start from the hooks that are here",
    "init --merge": "Take in hooks that were added by hand",
    "init --to all": "The same, with every host as a target",
  },
  run,
});
