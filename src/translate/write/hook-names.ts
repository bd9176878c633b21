// Gives each hook of a new manifest its own name.

import { stemOf } from "../../adapters/shared/names.ts";
import { distinct, distinctBy, groupBy } from "../../formats/collections.ts";
import { redact } from "../../formats/secrets.ts";
import { slug } from "../../formats/words.ts";
import type { ManifestHook } from "../../ir/manifest.ts";

const wordsIn = ({ run = "", args = [] }: ManifestHook): string[] =>
  redact([run, ...args].join(" ").slice(0, 2000))
    .split(/[\s"'`;|&()<>=]+/)
    .filter((word) => !/^\$\{?\w+\}?$/.test(word))
    .map(stemOf)
    .filter((word) => /[a-z]{3}/.test(word));

/** What can tell a hook from its namesakes, the most telling first. */
const qualifiers: ((namesakes: ManifestHook[]) => (hook: ManifestHook) => string | undefined)[] = [
  (namesakes) => {
    const commands = distinctBy(namesakes, ({ run, args }) => `${run} ${args}`);
    const uses = groupBy(
      commands.flatMap((hook) => distinct(wordsIn(hook))),
      String,
    );
    // In a long inline script, the first word that differs is as likely as not plumbing.
    return (hook) =>
      wordsIn(hook)
        .slice(0, 12)
        .find((word) => commands.length > 1 && uses.get(word)?.length === 1);
  },
  () =>
    ({ on = [] }) =>
      [on].flat()[0],
  () => (hook) => hook.if ?? hook.tools?.join() ?? hook.when?.join() ?? hook.matcher,
  () =>
    ({ only, protocol }) =>
      only?.[0] ?? protocol,
];

/** The name with a word more, unless it says that already. */
function qualified(name: string, word = ""): string {
  const bare = (text: string): string => slug(text).replaceAll("-", "");
  // A short word is part of many by chance.
  const says = (text: string, part: string): boolean =>
    part.length > 3 ? text.includes(part) : text === part;
  if (!word || says(bare(name), bare(word))) return name;
  return says(bare(word), bare(name)) ? slug(word) : `${name}-${slug(word)}`;
}

/** `taken` are the names that the manifest has already. */
export function withOwnNames(given: ManifestHook[], taken: string[]): ManifestHook[] {
  // A command that tells nothing of itself is known by its event.
  const hooks = given.map((hook) => ({
    ...hook,
    name: hook.name === "command" ? slug(`inline ${[hook.on].flat()[0]}`) : hook.name,
  }));
  const used = new Set(taken);
  for (const qualifierFor of qualifiers) {
    for (const [name, namesakes] of groupBy(hooks, (hook) => hook.name)) {
      if (namesakes.length === 1 && !used.has(name)) continue;
      const words = namesakes.map(qualifierFor(namesakes));
      if (namesakes.length > 1 && distinct(words).length === 1) continue;
      for (const [index, hook] of namesakes.entries()) hook.name = qualified(name, words[index]);
    }
  }
  const counts = new Map<string, number>();
  return hooks.map((hook) => {
    let { name } = hook;
    while (used.has(name)) {
      counts.set(hook.name, (counts.get(hook.name) ?? 1) + 1);
      name = `${hook.name}-${counts.get(hook.name)}`;
    }
    used.add(name);
    return { ...hook, name };
  });
}
