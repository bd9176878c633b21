// The package as users install it. This needs the npm registry.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { checkout } from "../support/process.js";
import { project } from "../support/project.js";

const exec = (cwd, file, ...args) =>
  execFileSync(file, args, { cwd, encoding: "utf8", stdio: "pipe" });

/** A repository of the working tree, so that uncommitted changes are tested too. */
function repository(folder) {
  for (const path of exec(checkout, "git", "ls-files", "-co", "--exclude-standard")
    .trim()
    .split("\n")) {
    if (existsSync(checkout + path)) cpSync(checkout + path, `${folder}/${path}`);
  }
  exec(folder, "git", "init");
  exec(folder, "git", "add", ".");
  exec(
    folder,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "-m",
    "test",
  );
  return `git+file://${folder}`;
}

function tarball(folder) {
  exec(checkout, "npm", "pack", "--pack-destination", folder);
  return `${folder}/${readdirSync(folder)[0]}`;
}

const consumer = `import { convert, type Hook, hosts, type Report } from "hookport";
export const labelOf = (hook: Hook): string => hosts[hook.protocol].label;
const report: Report = convert({ sources: [{ path: ".codex/config.toml", text: '[[hooks.Stop]]\\nhooks = [{ type = "command", command = "x" }]' }], to: ["claude-code"] });
console.log(report.hooks[0]?.targets["claude-code"]?.grade);
// @ts-expect-error
export const wrong = () => convert({ sources: [], to: ["vim"] });
`;

test.each([tarball, repository])("installed from a %o", (source) => {
  const box = project({
    "package.json": { type: "module" },
    "main.ts": consumer,
    "tsconfig.json": {
      compilerOptions: { strict: true, module: "nodenext", types: [] },
      files: ["main.ts"],
    },
  });
  cpSync(`${checkout}examples/team`, box.project, { recursive: true });
  exec(box.project, "npm", "install", source(box.home));
  expect(exec(box.project, "node_modules/.bin/hookport", "convert", "--to", "codex")).toMatch(
    /shell-guard.*bridged/,
  );
  exec(box.project, `${checkout}node_modules/.bin/tsc`);
  expect(exec(box.project, "node", "main.js")).toBe("bridged\n");
  expect(box.read("node_modules/hookport/dist/THIRD-PARTY-NOTICES.txt")).toContain(
    "Permission is hereby granted",
  );
  expect(Number.parseInt(exec(box.project, "du", "-sk", "node_modules"), 10)).toBeLessThan(
    25 * 1024,
  );
});

const everything = `import { convert, generate, gather, writeReport } from "hookport";
const sources = [
  { path: ".codex/config.toml", text: '[[hooks.Stop]]\\nhooks = [{ type = "command", command = "x" }]' },
  { path: ".opencode/plugins/p.ts", text: 'export const P = () => ({ "tool.execute.before": (input: object) => { throw 1 } })' },
  { path: ".cursor/hooks.json", text: '{"version": 1, /* loose */ "hooks": {"stop": [{"command": "y"}]}}' },
];
console.log(convert({ sources, to: ["claude-code"] }).hooks.length);
if (process.argv[2] === "yaml") {
  const { text } = gather({ sources: sources.slice(0, 1), name: "t", targets: ["gemini-cli"] });
  console.log(writeReport(generate({ manifest: { path: "hookport.yaml", text } })).some(({ path }) => path.endsWith("bridge.cjs")));
}
`;

test("the library works in a bundle that has no node_modules beside it", () => {
  const box = project({ "package.json": { type: "module" }, "main.ts": everything });
  exec(box.project, "npm", "install", tarball(box.home));
  const [, banner] = /--banner:js='(.*)'/.exec(readFileSync(`${checkout}docs/library.md`, "utf8"));
  const printed = (outfile, options, ...args) => {
    const { project: folder } = project();
    buildSync({
      entryPoints: [`${box.project}/main.ts`],
      bundle: true,
      platform: "node",
      outfile: `${folder}/${outfile}`,
      ...options,
    });
    return exec(folder, "node", outfile, ...args);
  };
  expect(printed("main.cjs", { format: "cjs" }, "yaml")).toBe("3\ntrue\n");
  expect(printed("main.mjs", { format: "esm", banner: { js: banner } }, "yaml")).toBe("3\ntrue\n");
  expect(printed("main.mjs", { format: "esm" })).toBe("3\n");
});
