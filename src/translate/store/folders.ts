import { slug } from "../../formats/words.ts";
import type { Destination } from "../../ir/hook.ts";
import { digestText } from "./identity.ts";

export const storeFolders: Record<Destination, string> = {
  plugin: ".hookport",
  project: ".hookport",
  local: ".hookport/local",
  user: "~/.hookport",
};

/** A data file's path, from its project or home. */
export const DATA_PATH = /\.hookport\/(?:local\/)?[a-z-]+\/[\w.-]+\.[0-9a-f]{12}\.json/;

/** Where the scripts of an owner's user-scope hooks are kept. */
export function scriptFolder(owner: string): string {
  const name = slug(owner) === owner ? owner : `${slug(owner)}-${digestText(owner).slice(0, 6)}`;
  return `${storeFolders.user}/scripts/${name}`;
}
