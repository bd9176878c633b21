import { afk } from "../stand-ins/afk.js";
import { antigravities } from "../stand-ins/antigravity.js";
import { cursors } from "../stand-ins/cursor.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { copilots } from "./copilot-cli.js";
import { geminiCli } from "./gemini-cli.js";
import { openCodes } from "./opencode.js";

export const hosts = [
  claudeCode,
  codex,
  ...openCodes,
  geminiCli,
  ...copilots,
  ...antigravities,
  ...cursors,
  afk,
];

export const hostsLabelled = (...labels) =>
  labels.map((label) => hosts.find((host) => host.label === label));

/** One driver for each real binary. */
export const realHosts = hostsLabelled(
  "Claude Code",
  "Codex",
  "OpenCode 1",
  "OpenCode 2",
  "Gemini CLI",
  "Copilot CLI",
);
