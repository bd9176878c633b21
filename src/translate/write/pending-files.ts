import type { Lister, Project } from "../../ir/source.ts";

export interface FileEdit {
  path: string;
  change: "created" | "updated" | "deleted" | "unchanged";
  /** The new text, unless the file is deleted. */
  text?: string;
  before?: string;
}

/** Written in this order, no entry ever points at a file that is not there. */
const stages = ["support", "host", "ledger"] as const;
type Stage = (typeof stages)[number];

/** The project as it will be once the planned edits are made. */
export class PendingFiles {
  private readonly originals = new Map<string, string | undefined>();
  private readonly planned = new Map<string, { text?: string; stage: Stage }>();
  /** The ledger holds the only copy of entries that are taken over, so it must be written before they go. */
  keepsOriginals = false;

  constructor(
    private readonly project: Project,
    readonly list: Lister,
  ) {
    this.original.movedTo = project.movedTo;
    this.read.movedTo = project.movedTo;
  }

  readonly original: Project = (path) => {
    if (!this.originals.has(path)) this.originals.set(path, this.project(path));
    return this.originals.get(path);
  };

  readonly read: Project = (path) => (this.planned.has(path) ? this.planned.get(path)?.text : this.original(path));

  /** Without `text`, deletes the file. */
  put(stage: Stage, path: string, text?: string): void {
    // Git may have given a generated file other line ends.
    const isSame = stage !== "host" && text !== undefined && this.original(path)?.replaceAll("\r\n", "\n") === text;
    this.planned.set(path, { text: isSame ? this.original(path) : text, stage });
  }

  edits(): FileEdit[] {
    const rank = ({ text, stage }: { text?: string; stage: Stage }): number =>
      text === undefined && stage === "support" ? stages.length : stage === "ledger" && this.keepsOriginals ? 0.5 : stages.indexOf(stage);
    return [...this.planned]
      .sort(([, a], [, b]) => rank(a) - rank(b))
      .flatMap(([path, { text }]): FileEdit[] => {
        const before = this.original(path);
        if (before === text) return text === undefined ? [] : [{ path, change: "unchanged", text, before }];
        return [{ path, change: before === undefined ? "created" : text === undefined ? "deleted" : "updated", text, before }];
      });
  }
}
