// Every hookport command in the docs is run. A comment before its block names the example that it
// runs in.

import { chmodSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { posixTest } from "./support/posix.js";
import { checkout, run } from "./support/process.js";
import { example, project } from "./support/project.js";
import { put } from "./support/scratch.js";

const pages = ["README.md", ...readdirSync(`${checkout}docs`).map((name) => `docs/${name}`)];
const textOf = (page) => readFileSync(checkout + page, "utf8");
const blocksOf = (page) =>
  [...textOf(page).matchAll(/(?:<!-- (.*) -->\n)?```\w+\n([\s\S]*?)```/g)].map(
    ([, label = "", code]) => ({ page, label, code }),
  );
const blocks = pages.flatMap(blocksOf);
const preparations = { generated: "generate", packaged: "generate --plugin dist" };

function shellIn(box) {
  put(box.home, {
    "bin/hookport": `#!/bin/sh\nexec node ${JSON.stringify(`${checkout}dist/hookport.cjs`)} "$@"\n`,
  });
  chmodSync(`${box.home}/bin/hookport`, 0o755);
  return (line) =>
    run("sh", ["-c", line], {
      cwd: box.project,
      env: { ...box.env, PATH: `${box.home}/bin:${box.env.PATH}` },
    });
}

posixTest.each(blocks.filter(({ code }) => /^(- run: npx )?hookport /m.test(code)))(
  "$page: $code",
  async (block) => {
    const [, name, preparation] = /^in ([\w-]+)(?:, (\w+))?$/.exec(block.label);
    const box = example(name);
    if (preparation) await box.hookport(preparations[preparation]);
    let printed = "";
    for (const line of block.code.trim().split("\n")) {
      const { status, stdout, stderr } = await shellIn(box)(line.replace("- run: npx ", ""));
      expect(status, `${line}\n${stdout}${stderr}`).toBe(line.endsWith("# exits 1") ? 1 : 0);
      printed += stdout;
    }
    const next = blocks[blocks.indexOf(block) + 1];
    if (next?.label === "printed above") expect(printed).toContain(next.code);
  },
);

test("the manifest in its reference generates", async () => {
  const box = project({
    "hookport.yaml": blocks.find(({ label }) => label === "manifest").code,
    "hooks/guard.sh": "#!/bin/sh\nexit 2",
  });
  expect([
    (await box.hookport("generate --strict")).status,
    (await box.hookport("test")).status,
  ]).toEqual([0, 0]);
});

const examples = blocks.filter(({ label }) => label === "module").map(({ code }) => code);

posixTest.each(examples)(
  "the library's example %# passes strict tsc, and prints what its comment says",
  async (code) => {
    const compilerOptions = {
      strict: true,
      noUncheckedIndexedAccess: true,
      module: "nodenext",
      types: [],
    };
    const box = project({ "main.mts": code, "tsconfig.json": { compilerOptions } });
    mkdirSync(`${box.project}/node_modules`);
    symlinkSync(checkout, `${box.project}/node_modules/hookport`);
    expect(await run(`${checkout}node_modules/.bin/tsc`, [], { cwd: box.project })).toMatchObject({
      status: 0,
      stdout: "",
    });
    const { stdout } = await run(process.execPath, ["main.mjs"], { cwd: box.project });
    expect(stdout).toBe(`${/\/\/ (\w+)\n$/.exec(code)[1]}\n`);
  },
);

test.each(pages)("the links in %s lead somewhere", (page) => {
  for (const [, path, anchor] of textOf(page).matchAll(/\]\(([\w./-]+\.md)(?:#([\w-]+))?\)/g)) {
    expect(textOf(join(dirname(page), path)).replaceAll("'", "")).toMatch(
      new RegExp(`^#+ ${anchor?.replaceAll("-", "[- ]") ?? ""}`, "im"),
    );
  }
});

describe("generated pages are current", () => {
  test("rules", async () => {
    await expect((await project().hookport("explain")).stdout).toMatchFileSnapshot(
      "../docs/rules.md",
    );
  });
  test("support matrix", async () => {
    await expect(
      `# Support matrix\n\n${(await project().hookport("hosts --format markdown")).stdout}`,
    ).toMatchFileSnapshot("../docs/support-matrix.md");
  });
});

test.each([
  "convert",
  "normalize",
  "init",
  "generate",
  "remove",
  "lint",
  "test",
  "hosts",
  "explain",
])("%s --help has examples", async (name) => {
  expect(await project().hookport(`${name} --help`)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`Examples:\n  hookport ${name}`),
  });
});

posixTest("completion offers commands and their options", async () => {
  const complete = (...words) =>
    shellIn(project())(
      `bash -c 'eval "$(hookport completion)"; COMP_WORDS=(hookport ${words.join(" ")}); COMP_CWORD=${words.length}; "$(complete -p hookport | sed "s/.*-F //; s/ .*//")"; echo "\${COMPREPLY[@]}"'`,
    );
  expect([(await complete("gen")).stdout, (await complete("generate", "--wa")).stdout]).toEqual([
    "generate\n",
    "--watch\n",
  ]);
});
