import { spawnSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { simpleCommands } from "../src/adapters/claude-code/shell-commands.ts";
import { lex, wordValue } from "../src/formats/shell/lexer.ts";
import { pathWords } from "../src/formats/shell/path-words.ts";
import { withoutLiterals, withoutQuoted } from "../src/formats/shell/quoting.ts";
import { posixTest } from "./support/posix.js";

const soup = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 10 }).map((parts) => parts.join(""));

posixTest("words are what the shell makes of them", async () => {
  const lines = (
    await fc.sample(soup("a", " ", "'", '"', "\\a", "\\ ", '\\"', "\\\\", "#", "="), {
      seed: 7,
      numRuns: 150,
    })
  ).map((text) => `printf '[%s]' x ${text}`);
  for (const line of lines) {
    const { tokens, isComplete } = lex(line);
    const words = tokens.filter(({ kind }) => kind === "word").slice(2);
    const { status, stdout } = spawnSync("sh", ["-c", line], { encoding: "utf8" });
    expect(isComplete && words.map((word) => `[${wordValue(word)}]`).join(""), line).toBe(
      status === 0 && stdout,
    );
  }
});

test("any text is taken, and blanking keeps every position", async () => {
  const text = soup(
    "a",
    " ",
    "'",
    '"',
    "$(",
    "${",
    "}",
    "(",
    ")",
    "`",
    "\\",
    "\n",
    "\r",
    "<<E",
    "#",
    ">",
  );
  const keepsLength = (command) =>
    [withoutLiterals, withoutQuoted].every((blank) => blank(command).length === command.length);
  await fc.assert(fc.property(text, keepsLength), { seed: 7, numRuns: 3000 });
  expect(lex("$(".repeat(50_000)).isComplete).toBe(false);
});

test("a script is found inside a substitution, but not in a comment or a here-document", () => {
  const command = 'out=$(sh hooks/a.sh "$(pwd)") # hooks/b.sh\ncat <<E\nhooks/c.sh\nE\n./d.sh';
  expect(pathWords(command).map(({ path }) => path)).toEqual(["hooks/a.sh", "d.sh"]);
});

test("a command that may hide in nested backticks is not taken for absent", () => {
  expect(simpleCommands("echo `echo \\`git push\\``")).toBe(undefined);
});
