import { slug } from "../../formats/words.ts";
import { DATA_SUFFIX } from "../../ir/bridge-data.ts";
import type { Destination } from "../../ir/hook.ts";
import { digestText } from "./identity.ts";

export const storeFolders: Record<Destination, string> = {
  plugin: ".hookport",
  project: ".hookport",
  local: ".hookport/local",
  user: "~/.hookport",
};

/** A data file's path, from its project or home. */
export const DATA_PATH = /\.hookport\/(?:local\/)?([\w.-]+)\.hooks\.json/;

/**
 * The same where it follows a host and an event, as in an entry. A user's own hook may name it too.
 */
export const calledPath = (host: string): RegExp =>
  new RegExp(`(?<= ${host} [\\w-]+ \\S{0,40})${DATA_PATH.source}`);

export const dataPath = (destination: Destination, name: string): string =>
  `${storeFolders[destination]}/${name}${DATA_SUFFIX}`;

/**
 * While several files are being written, lists the texts that a data file has had. If the run is
 * killed, the next one can so tell which entries are its own.
 */
export const JOURNAL_SUFFIX = ".before";

/** Where the scripts of an owner's user-scope hooks are kept. */
export function scriptFolder(owner: string): string {
  const name = slug(owner) === owner ? owner : `${slug(owner)}-${digestText(owner).slice(0, 6)}`;
  return `${storeFolders.user}/scripts/${name}`;
}
