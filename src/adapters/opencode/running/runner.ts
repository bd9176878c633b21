// Calls one callback of a user's plugin, on a host that is not OpenCode.
import { readFileSync } from "node:fs";
import { fingerprint } from "../../../formats/fingerprint.ts";
import { asFields, asList, asText } from "../../../formats/values.ts";
import type { Fields } from "../../../ir/json.ts";
import type { ModuleCall, Reply } from "../../protocol.ts";
import { loadPlugin, locate } from "./loader.ts";
import { makeShell } from "./shell.ts";

/** What a callback did. The protocol turns this into a verdict. */
export interface CallbackResult {
  /** Its arguments, as it left them. */
  after: Fields[];
  thrown?: string;
  toasts: string[];
  /** It sent the agent back with this text. */
  synthetic?: string;
}

type Callback = (...parameters: unknown[]) => unknown;

/** An API in which only the `supplied` paths work. */
function api(name: string, supplied: Fields): unknown {
  const refuse = (): Promise<never> =>
    Promise.reject(new Error(`${name} is not available outside OpenCode`));
  return new Proxy(refuse, {
    get(_, key) {
      if (typeof key === "symbol" || key === "then") return undefined;
      const value = supplied[key];
      return typeof value === "function" || key === "location" || key === "options"
        ? value
        : api(`${name}.${key}`, asFields(value));
    },
  });
}

async function fromFactory(
  factory: Callback,
  { on, action, root }: ModuleCall,
  shell: object,
  outcome: CallbackResult,
): Promise<Callback[]> {
  const log = async ({ body }: Fields = {}): Promise<Fields> => {
    console.error(asFields(body).message);
    return { data: true };
  };
  const showToast = async ({ body }: Fields = {}): Promise<Fields> => ({
    data: outcome.toasts.push(asText(asFields(body).message) ?? "") > 0,
  });
  const client = api("client", { app: { log }, tui: { showToast } });
  const hooks = asFields(
    await factory(
      { client, $: shell, directory: root, worktree: root, project: { id: "", worktree: root } },
      action.options,
    ),
  );
  const callback = hooks[on.replace(/:.*/, "")];
  return typeof callback === "function" ? [callback.bind(hooks)] : [];
}

async function fromSetup(
  setup: Callback,
  { on, action, root }: ModuleCall,
  outcome: CallbackResult,
): Promise<Callback[]> {
  const callbacks: Callback[] = [];
  const domain = (name: string): Fields => ({
    hook: async (event: string, callback: Callback) =>
      void (`ctx.${name}.${event}` === on && callbacks.push(callback)),
  });
  // A subscriber gets the one event, and is done when it asks for the next.
  async function* subscribe(): AsyncIterable<unknown> {
    if (!on.startsWith("ctx.event:")) return;
    let finish = (): void => {};
    try {
      yield await new Promise((deliver) => {
        callbacks.push(
          (event) =>
            new Promise<void>((resolve) => {
              finish = resolve;
              deliver(event);
            }),
        );
      });
    } finally {
      finish();
    }
  }
  const synthetic = async ({ text }: Fields): Promise<unknown> =>
    Object.assign(outcome, { synthetic: asText(text) }) && {};
  const location = { directory: root, project: { id: "", directory: root, canonical: root } };
  const domains = {
    tool: domain("tool"),
    permission: domain("permission"),
    shell: domain("shell"),
    session: { ...domain("session"), synthetic },
  };
  await setup(
    api("ctx", { ...domains, location, options: action.options ?? {}, event: { subscribe } }),
  );
  // A subscriber starts in the background.
  await new Promise(setImmediate);
  return callbacks;
}

function staleFiles({ files, base }: ModuleCall): string[] {
  return Object.entries(files).flatMap(([path, { source }]) => {
    try {
      return fingerprint(readFileSync(locate(path, base), "utf8")) === source ? [] : path;
    } catch {
      return [];
    }
  });
}

/** Throws if the plugin cannot be loaded, so that a guard blocks. */
export async function callModule(call: ModuleCall): Promise<Reply> {
  const { action, on, payload, root } = call;
  const after = structuredClone(asList(payload.parameters)) as Fields[];
  const outcome: CallbackResult = {
    after,
    toasts: staleFiles(call).map(
      (path) => `${path} has changed, and its old copy is still running. Run hookport again.`,
    ),
  };
  process.chdir(root);
  const shell = makeShell(root, call.bash);
  let callbacks: Callback[];
  try {
    const exports = await loadPlugin(call, shell);
    const plugin = exports[action.export] ?? exports;
    const { server = plugin, setup } = typeof plugin === "function" ? {} : asFields(plugin);
    callbacks = await (on.startsWith("ctx.")
      ? fromSetup(setup as Callback, call, outcome)
      : fromFactory(server as Callback, call, shell, outcome));
  } catch (error) {
    throw new Error(`cannot load ${action.path} (${(error as Error).message})`);
  }
  const { args, system } = after[1] ?? {};
  try {
    for (const callback of callbacks) await callback(...after);
  } catch (error) {
    outcome.thrown = asText(asFields(error).message) ?? String(error);
  }
  // Version 1 keeps its own references to these two, so assigning new ones does nothing.
  if (after[1]) Object.assign(after[1], { args, system });
  return { status: 0, stdout: JSON.stringify(outcome), stderr: "" };
}
