// The command of a bridged entry. It holds no absolute path, and does not need git.
//
// A host may have cached the entry, or read it from another checkout. So where the bridge or the
// data is missing, the command looks at this checkout's own host file: if that has the entry too,
// something is damaged, and if not, the entry steps aside. This is in JavaScript, for `node -e`,
// since that is the same on every system. No `$ " \ % !` or backtick may stand in it.

import { posix } from "node:path";
import type { Adapter, Launcher } from "../../adapters/adapter.ts";
import { type EventFact, startFolder, variableFor } from "../../adapters/facts.ts";
import type { Reply } from "../../adapters/protocol.ts";
import { type BridgeCall, wordsOf } from "../../adapters/shared/bridge-call.ts";
import { orInPowerShell, replyCommand } from "../../adapters/shared/fallback.ts";
import { mainFile } from "../../adapters/shared/files.ts";
import { type Destination, OWN_PLUGIN } from "../../ir/hook.ts";
import { block } from "../../ir/verdict.ts";
import { storeFolders } from "../store/folders.ts";
import { BRIDGE } from "../store/runtime.ts";

export interface LauncherOptions {
  target: Adapter;
  fact: EventFact;
  destination: Destination;
  call: BridgeCall;
  guards: boolean;
  pluginName?: string;
}

/** Where an entry finds its files. */
interface Way {
  /** Shell text to run first. */
  setup?: string;
  /** The data file, as the command names it. */
  data: string;
  /** The script, given a statement for when the bridge cannot start. */
  script(failure?: string): string;
}

/** `path` and `file` are expressions. The data file is the command's third argument. */
const serve = (path: string): string => `require(${path}).serve()`;
const hasEntry = (file: string, exists = "fs.existsSync", data = "process.argv[3]"): string =>
  `${exists}(f=${file})&&fs.readFileSync(f).includes(${data})`;
const orElse = (work: string, failure?: string): string =>
  failure ? `try{${work}}catch{${failure}}` : work;

const unlessGone =
  (bridge: string, file: string): Way["script"] =>
  (failure) =>
    `try{${serve(bridge)}}catch(e){if(${hasEntry(file)})${failure ? `{${failure}}` : "throw e"}}`;

/** A plugin is installed whole, so its entries never step aside. */
function inPlugin({ target: { facts }, fact, call, pluginName }: LauncherOptions): Way {
  const script: Way["script"] = (failure) =>
    orElse(serve(`path.resolve(process.argv[3],'../${BRIDGE}')`), failure);
  if (startFolder(facts, fact.key, "plugin") === OWN_PLUGIN) return { data: call.data, script };
  const root = variableFor(facts, "pluginRoot");
  if (root && facts.process.placeholders?.includes(root))
    return { data: `"\${${root}}/${call.data}"`, script };
  // No shell's syntax for a variable is the other's.
  const bridge = `process.env.${root}+'/${storeFolders.plugin}/${BRIDGE}'`;
  if (root) return { data: call.data, script: (failure) => orElse(serve(bridge), failure) };
  // The host does not tell a plugin where it is, so it must be where the install command puts it.
  const below = `${posix.dirname(facts.files.project?.[0] ?? "")}/plugins/${pluginName}`;
  return { setup: `d=${below}; [ -d $d ] || d=~/$d; `, data: `"$d/${call.data}"`, script };
}

function inHome({ target, call }: LauncherOptions): Way {
  const { home } = target.facts;
  const path = mainFile(target, "user") ?? "";
  const inHomeFolder = (name: string): string => `os.homedir()+'${name.slice(1)}'`;
  const folder = home && posix.join(home.folder, home.below ? ".." : ".").replace(/\/$/, "");
  const file =
    home && folder
      ? `(process.env.${home.variable}||${inHomeFolder(folder)})+'${path.slice(folder.length)}'`
      : inHomeFolder(path);
  return {
    data: call.data.slice(2),
    script: unlessGone(inHomeFolder(`${storeFolders.user}/${BRIDGE}`), file.replace("+''", "")),
  };
}

/**
 * Climbs to the folder with the data or the entry, and stops at the checkout's root. Private hooks
 * are in no worktree, so for those it goes on where a `.git` file points: into the main checkout.
 */
function climbing({ target, destination, call }: LauncherOptions): Way {
  const root = variableFor(target.facts, "root");
  const parent = "d==(u=path.dirname(d))?0:u";
  const next =
    destination === "local"
      ? `e(g=d+'/.git')?w||e(g+'/HEAD')?0:w=path.resolve(d,fs.readFileSync(g,'utf8').slice(8).trim()):${parent}`
      : `e(d+'/.git')||${parent}`;
  const loop = `for(${destination === "local" ? "w=0," : ""}e=fs.existsSync,n=process.argv[3],d=${root ? `process.env.${root}||` : ""}process.cwd();d;d=${next})`;
  const isHere = `e(d+'/'+n)||${hasEntry(`d+'/${mainFile(target, destination)}'`, "e", "n")}`;
  const start = serve(`d+'/${storeFolders[destination]}/${BRIDGE}'`);
  return {
    data: call.data,
    script: (failure) =>
      `${loop}if(${isHere}){${orElse(start, failure)}${failure ? "" : ";"}break}`,
  };
}

function wayOf(options: LauncherOptions, fromStart: (path: string) => string): Way {
  const { target, destination, call } = options;
  if (destination === "plugin") return inPlugin(options);
  if (destination === "user") return inHome(options);
  if (destination === "local" || target.facts.process.cwdMayBeSubfolder) return climbing(options);
  const bridge = fromStart(`${storeFolders.project}/${BRIDGE}`);
  const file = fromStart(mainFile(target, destination) ?? "");
  return { data: call.data, script: unlessGone(`'${bridge}'`, `'${file.replace(/^\.\//, "")}'`) };
}

/** The reply as JavaScript. Its texts are hookport's own, and hold no quotes. */
function replyScript({ status, stdout, stderr }: Reply): string {
  const literal = stdout.replace(/"(\w+)":/g, "$1:").replaceAll('"', "'");
  const steps = [
    stdout && `console.log(JSON.stringify(${literal}))`,
    stderr && `console.error('${stderr}')`,
    status !== 0 && `process.exit(${status})`,
  ];
  return steps.filter(Boolean).join(";");
}

export function bridgeCommands(options: LauncherOptions): { command: string; windows?: string }[] {
  const { target, fact, destination, call, guards } = options;
  const folder = storeFolders[destination];
  const startsIn = startFolder(target.facts, fact.key, destination);
  const isInProject = destination === "project" || destination === "local";
  const fromStart = (path: string): string =>
    path.startsWith("~/")
      ? path
      : posix.relative(`/${isInProject ? startsIn : ""}`, `/${path}`).replace(/^(?!\.\.\/)/, "./");
  const { setup = "", data, script } = wayOf(options, fromStart);
  const words = wordsOf({ ...call, data });
  const message = `hookport cannot start: node or ${folder}/ is missing. Restore it.`;
  const { encodeVerdict } = target.protocol;
  const refusal = encodeVerdict(block(message), { fact });
  const parts: Launcher = {
    guards,
    message,
    fallback: guards ? refusal : encodeVerdict({ message }, { fact }),
    start: (reply) => `node -e "${script(reply && replyScript(reply))}" ${words.join(" ")}`,
    bridge: fromStart(`${folder}/${BRIDGE}`),
    words,
    file: destination === "plugin" ? undefined : fromStart(mainFile(target, destination) ?? ""),
  };
  const commands = target.bridgeCommands?.(parts) ?? [
    `${setup}${parts.start()} || ${replyCommand(parts.fallback, refusal.status)}`,
  ];
  const hasField = target.facts.fields.includes("windows");
  const windows = hasField ? parts.start() + orInPowerShell(parts.fallback) : undefined;
  return commands.map((command) => ({ command, windows }));
}
