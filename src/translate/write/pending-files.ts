import type { Adapter, ParsedFile } from "../../adapters/adapter.ts";
import { tryParseJson } from "../../formats/values.ts";
import type { Destination, Hook } from "../../ir/hook.ts";
import type { Project } from "../../ir/source.ts";
import type { ProjectReader, ProjectView } from "../read/project.ts";
import type { HostFileRecord, Ledger } from "../store/ledger.ts";
import { ledgerPath } from "../store/ledger.ts";
import { runtimeFor, runtimeNames } from "../store/runtime.ts";

export interface FileEdit {
  path: string;
  change: "created" | "updated" | "deleted" | "unchanged";
  /** The new text, unless the file is deleted. */
  text?: string;
  before?: string;
}

/** `support` is what entries point at, and `leftover` what they pointed at. */
type Stage = "support" | "host" | "ledger" | "leftover";

/** Written in this order, no entry ever points at a file that is not there. */
const USUAL_ORDER: Stage[] = ["support", "host", "ledger", "leftover"];
/**
 * The ledger holds the only copy of entries that are taken over, so it is written before they go.
 */
const TAKEOVER_ORDER: Stage[] = ["support", "ledger", "host", "leftover"];

type PendingFile = { stage: Stage; text?: string };

const takeoversIn = ({ files }: Ledger): unknown[] => files.flatMap(({ taken = [] }) => taken);

/**
 * The project's formatter may have laid a file out anew, or git given it other line ends. That is
 * no change.
 */
function isSameContent(path: string, before: string, text: string): boolean {
  if (before === text || before.replaceAll("\r\n", "\n") === text) return true;
  return (
    path.endsWith(".json") &&
    JSON.stringify(tryParseJson(before.trim())) === JSON.stringify(tryParseJson(text))
  );
}

/** The project as it will be once the planned edits are made. */
export class PendingFiles implements ProjectView {
  private readonly files = new Map<string, PendingFile>();
  private readonly ledgers = new Map<Destination, Ledger>();

  constructor(readonly project: ProjectReader) {}

  readonly read: Project = (path) =>
    this.files.has(path) ? this.files.get(path)?.text : this.project.read(path);
  readonly resolve = (hook: Hook): Hook => this.project.resolve(hook);

  parse(adapter: Adapter, path: string, text = this.read(path)): ParsedFile {
    return this.project.parse(adapter, path, text ?? "");
  }

  ledger(destination: Destination): Ledger {
    return this.ledgers.get(destination) ?? this.project.ledger(destination);
  }

  /** Changes a file that is not hookport's own. Without `text`, deletes it. */
  put(path: string, text?: string): void {
    this.files.set(path, { stage: "host", text });
  }

  /** The same for a file in `.hookport/`. */
  putSupport(path: string, text?: string): void {
    this.files.set(path, { stage: text === undefined ? "leftover" : "support", text });
  }

  /**
   * Changes the ledger, and with it `owners.json` and the parts of the runtime that its entries
   * need.
   */
  record(destination: Destination, file: HostFileRecord): void {
    this.ledgers.set(destination, this.ledger(destination).with(file));
  }

  /** Each changed ledger, and the files that all its entries share. */
  private *sharedFiles(): Iterable<[string, PendingFile]> {
    for (const [destination, ledger] of this.ledgers) {
      const text = ledger.text();
      const needed = runtimeFor(ledger.protocols());
      const shared = runtimeNames().map((name) => ({ name, content: needed[name] }));
      if (destination === "local") shared.unshift({ name: ".gitignore", content: text && "*\n" });
      for (const { name, content } of shared) {
        yield [
          `${ledger.folder}/${name}`,
          { stage: content === undefined ? "leftover" : "support", text: content },
        ];
      }
      yield [ledgerPath(ledger.folder), { stage: "ledger", text }];
    }
  }

  private editOf(path: string, { stage, text }: PendingFile): FileEdit[] {
    const before = this.project.read(path);
    if (text === undefined)
      return before === undefined ? [] : [{ path, change: "deleted", text, before }];
    if (before === undefined) return [{ path, change: "created", text, before }];
    const isSame = stage === "host" ? before === text : isSameContent(path, before, text);
    return [
      isSame
        ? { path, change: "unchanged", text: before, before }
        : { path, change: "updated", text, before },
    ];
  }

  edits(): FileEdit[] {
    const takesOver = [...this.ledgers].some(([destination, ledger]) => {
      const known = takeoversIn(this.project.ledger(destination));
      return takeoversIn(ledger).some((each) => !known.includes(each));
    });
    const all = [...this.sharedFiles(), ...this.files];
    return (takesOver ? TAKEOVER_ORDER : USUAL_ORDER).flatMap((stage) =>
      all
        .filter(([, file]) => file.stage === stage)
        .flatMap(([path, file]) => this.editOf(path, file)),
    );
  }
}
