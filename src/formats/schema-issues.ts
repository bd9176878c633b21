import type * as z from "zod/mini";
import type { JsonPath } from "../ir/json.ts";
import { valueAt } from "./values.ts";

const articles: Record<string, string> = {
  array: "a list",
  object: "an object",
  record: "an object",
  int: "a whole number",
  boolean: "true or false",
};

function expectation(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_type") return articles[issue.expected] ?? `a ${issue.expected}`;
  if (issue.code === "invalid_value")
    return issue.values.map((value) => JSON.stringify(value)).join(" or ");
  if (issue.code === "too_small")
    return issue.origin === "number"
      ? `${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`
      : "filled in";
  if (issue.code === "too_big") return `at most ${issue.maximum}`;
  return issue.code === "custom" ? issue.message : "of another form";
}

/** A validation issue in plain words. */
export function describeIssue(
  issue: z.core.$ZodIssue,
  value: unknown,
): { path: JsonPath; message: string } {
  const path = issue.path as JsonPath;
  const found = valueAt(value, path);
  const name = path.findLast((step) => typeof step === "string");
  return {
    path,
    message:
      found === undefined
        ? `"${name}" is missing`
        : `${name ? `"${name}"` : "This"} must be ${expectation(issue)}`,
  };
}
