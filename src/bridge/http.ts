import type { Reply } from "../adapters/protocol.ts";
import type { Action } from "../ir/hook.ts";
import { milliseconds } from "./command.ts";
import type { System } from "./system.ts";

/** Posts the payload. A 2xx body stands for stdout; anything else is a failure. */
export async function post(
  { url, headers = {}, allowedEnvVars = [] }: Action & { type: "http" },
  body: string,
  timeout: number,
  { env, fetch }: Pick<System, "env" | "fetch">,
): Promise<Reply> {
  const fill = (value: string): string =>
    value.replace(
      /\$\{(\w+)\}|\$(\w+)/g,
      (_, braced, bare) => (allowedEnvVars.includes(braced ?? bare) && env[braced ?? bare]) || "",
    );
  const failed = (failure: string): Reply => ({ status: 1, stdout: "", stderr: "", failure });
  // A Node without an HTTP client is the bridge's trouble, not a failed request.
  const sent = new Headers({ "content-type": "application/json" });
  try {
    for (const [name, value] of Object.entries(headers)) sent.set(name, fill(value));
    const response = await fetch(url, {
      method: "POST",
      headers: sent,
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(milliseconds(timeout)),
    });
    return response.ok
      ? { status: 0, stdout: await response.text(), stderr: "" }
      : failed(`the server answered ${response.status}`);
  } catch (error) {
    // The error's own text can quote a header, and so a secret.
    return failed(
      (error as Error).name === "TimeoutError"
        ? `it timed out after ${timeout} s`
        : "the request could not be made",
    );
  }
}
