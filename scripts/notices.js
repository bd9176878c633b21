// The licences of the packages that the bundles hold, which must travel with their code.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) =>
    /^(licen[cs]e|copying|notice|third-?party)/i.test(file),
  );
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file`);
  return [
    `${name} ${version} (${license})`,
    ...files.map((file) => readFileSync(join(folder, file), "utf8").trim()),
  ].join("\n\n");
}

/** `metafile` is esbuild's. */
export function notices(metafile) {
  // A path with a namespace is a module that the build made up.
  const inputs = Object.keys(metafile.inputs).filter((path) => !path.includes(":"));
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const all = new Set([...folders].map(noticeOf).sort());
  return `${["hookport's bundles hold code from these packages.", ...all].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
