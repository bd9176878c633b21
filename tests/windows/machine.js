import { hostsLabelled } from "../hosts/drivers/index.js";

export const GIT_BASH = { CLAUDE_CODE_GIT_BASH_PATH: "Z:\\tools\\git\\usr\\bin\\bash.exe" };

/** The hosts whose Windows builds run under Wine. */
export const hosts = hostsLabelled("Claude Code", "Gemini CLI", "OpenCode 1", "OpenCode 2");
