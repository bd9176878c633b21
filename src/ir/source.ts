export interface SourceFile {
  /** Relative to the project, with forward slashes. A user's own files start with `~/`. */
  path: string;
  text: string;
}

export interface Position {
  file: string;
  line: number;
  column: number;
}

export const startOf = (file: string): Position => ({ file, line: 1, column: 1 });

/** Read access to the files around a source: existing host files and `.hookport/`. */
export interface Project {
  (path: string): string | undefined;
  /** Where a file in `~` really is, if a variable has moved its host's folder. */
  movedTo?(path: string): string | undefined;
}

/** How a project lies on its disk. */
export interface Layout {
  /** Its path from the root of its git repository. Empty at that root, and outside git. */
  pathInRepository?: string;
  /** The first part of the path that is a link. */
  linkOn?(path: string): string | undefined;
  /** Those of these paths that git would not commit. Undefined where git cannot tell. */
  ignoredAmong?(paths: string[]): string[] | undefined;
  /** Whether git has stopped in the middle of a merge, a rebase or a cherry-pick. */
  isMerging?(): boolean;
  /**
   * A file's texts in the last commit, then on the sides of a merge that is under way or just made.
   */
  history?(path: string): string[];
}

/** The paths of all the files in a folder and below it. */
export type Lister = (folder: string) => string[];

/**
 * A folder that hookport fills whole, with texts and with copies of the project's files. Without
 * files, it goes.
 */
export interface Folder {
  path: string;
  files: Record<string, { text: string } | { copyOf: string }>;
}

/** In such a folder, lists what hookport put there, since nothing else may be deleted. */
export const FOLDER_INDEX = ".hookport/files.json";

/** Input that cannot be used as it stands. Nothing has been written when this is thrown. */
export class InputError extends Error {
  override name = "InputError";
  constructor(
    message: string,
    readonly help?: string,
    readonly source?: Position,
  ) {
    super(message);
  }
}

/** The result of some work, or nothing if its input is bad. */
export function unlessBadInput<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
