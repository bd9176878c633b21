import { shellToolsOf } from "../../adapters/facts.ts";
import { selectedShells } from "../../adapters/shared/filters.ts";
import { guardsTools } from "../../ir/event.ts";
import { claudeExample, type Rule } from "../rule.ts";

export const missesPowerShell: Rule = {
  code: "misses-powershell",
  os: "windows",
  summary: "The shell guard does not cover PowerShell",
  explanation:
    "On Windows, Copilot CLI runs commands with its `powershell` tool, and Claude Code without Git Bash with `PowerShell`. A guard for `bash` or `Bash` alone sees none of them. On other hosts the bridge shows it those commands under that name, and a conversion notes this.",
  bad: claudeExample("PreToolUse", "Bash", {}),
  good: claudeExample("PreToolUse", "Bash|PowerShell", {}),
  checkHook({ hook, fact, facts, matcherSource, knowsPowerShell }) {
    const [usual, second] = (guardsTools(fact?.event) && shellToolsOf(facts)) || [];
    const [hasUsual, hasSecond] = selectedShells(hook, facts);
    if (!usual || !second || !hasUsual || (hasSecond && knowsPowerShell !== false))
      return undefined;
    const place = hasSecond ? "script" : hook.condition ? '"if"' : "matcher";
    return {
      severity: "warning",
      message: `This guard's ${place} is for ${usual.name} alone, so it misses the ${second.name} tool of ${facts.label}`,
      help: hook.condition
        ? `Add a second hook with ${second.name}(…).`
        : `Have its matcher and its script take ${second.name} too.`,
      source: matcherSource,
    };
  },
};
