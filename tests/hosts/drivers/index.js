import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";

export const hosts = [claudeCode, codex];
