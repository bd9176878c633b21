import type { StoredHook } from "./stored-hook.ts";

/** A source file of a module hook, in a form that Node runs without a compiler. */
export interface CompiledFile {
  /** The digest of the source, by which the bridge notices that it has moved on. */
  source: string;
  /** Each specifier that it imports, with its path in the project, or null for a package. */
  imports: Record<string, string | null>;
  /** Those that are loaded before it runs. */
  eager: string[];
  lines: string[];
}

/**
 * A file in `.hookport/<host>/`: all that the bridge needs to serve one entry in a host's config.
 */
export interface BridgeData {
  version: 1;
  owner: string;
  /**
   * The project root, from the bridge's folder. Without it, the project is wherever the host was
   * started.
   */
  root?: string;
  /** Seconds after which the host stops waiting. */
  deadline?: number;
  /** The host itself runs this entry in the background. */
  background?: boolean;
  /** The other hosts that may run this entry, each under a variable that it sets. */
  guests?: Record<string, string>;
  hooks: StoredHook[];
  /** The files behind its module hooks, by path. */
  modules?: Record<string, CompiledFile>;
}
