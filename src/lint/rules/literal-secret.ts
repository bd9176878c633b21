import { scopeOf } from "../../adapters/shared/files.ts";
import { hasSecret } from "../../formats/secrets.ts";
import { claudeExample, type Rule } from "../rule.ts";

export const literalSecret: Rule = {
  code: "literal-secret",
  summary: "A secret is written into a shared file",
  explanation:
    "Project hooks are committed, and converting copies them into more files. hookport masks what looks like a secret wherever it prints a file.",
  bad: claudeExample("Stop", undefined, { command: "notify --token=0123456789abcdefghij" }),
  good: claudeExample("Stop", undefined, { command: 'notify --token="$NOTIFY_TOKEN"' }),
  checkHook({ entry, adapter, file, field }) {
    const key = Object.keys(entry.handler).find((name) =>
      hasSecret(JSON.stringify(entry.handler[name]) ?? ""),
    );
    const help = "Read it from the environment, and replace the one that was committed.";
    return (
      key !== undefined &&
      scopeOf(adapter, file) === "project" && {
        severity: "warning",
        message: `"${key}" seems to hold a secret`,
        help,
        source: field(key),
      }
    );
  },
};
