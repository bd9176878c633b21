// Shows one host's tool call to another host's hooks, and carries their rewrites back.

import { relative, resolve } from "node:path";
import { type Facts, kindsOf, losesDashes, namesOf, type ToolFact } from "../adapters/facts.ts";
import { argsFor, callOf, doneByShell, mcpName, pluginServersOf } from "../adapters/shared/calls.ts";
import { formatPatch, type Patch, parsePatch } from "../formats/patch.ts";
import { isInside } from "../formats/paths.ts";
import { type Hook, selects, selectsAnyTool } from "../ir/hook.ts";
import type { Fields } from "../ir/json.ts";
import type { McpTool, ToolCall, ToolInput } from "../ir/tool.ts";
import { asPatch, fromPatch, partsOf, shellCommandsOf } from "./file-changes.ts";
import { underRoot } from "./root.ts";

/** A call, or one piece of a patch, as a hook's own host would have shown it. */
export interface TranslatedCall {
  /** Tells the pieces of one call apart. */
  key: string;
  call: ToolCall;
  /** Throws if the running host cannot make the change. */
  rewrite(args: Fields): void;
}

export interface TranslatedCalls<Each = TranslatedCall> {
  calls: Each[];
  /** No piece of the call is hidden from the hook, so its grant can cover the call. */
  whole: boolean;
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Some hosts turn `-` and `.` into `_`. The hook's own filter tells how its host spelled the name. */
function respell(name: string, { matcher, condition }: Hook): string {
  const words = `${matcher?.text ?? ""} ${condition?.tool ?? ""}`.match(/\w+(?:-\w+)+/g) ?? [];
  return words.reduce((spelled, word) => spelled.replace(new RegExp(word.replaceAll("-", "[-_]")), word), name);
}

export class ToolCallTranslator {
  private args?: Fields;
  private patch?: { original: Patch; draft: Patch };

  constructor(
    private readonly host: Facts,
    private readonly call: ToolCall,
    private readonly folders: { cwd: string; root: string },
    /** The call has run, so a file's hunks are shown as one edit. */
    private readonly done: boolean,
  ) {}

  /** The call's arguments after all rewrites, if they differ. */
  rewritten(): Fields | undefined {
    if (this.patch && !same(this.patch.original, this.patch.draft)) this.apply({ patch: formatPatch(this.patch.draft) }, ["patch"]);
    return this.args && !same(this.args, this.call.args) ? this.args : undefined;
  }

  /** A translator of the same call with other arguments. Throws if its tool cannot take them. */
  withArguments(args: Fields): ToolCallTranslator {
    const tool = this.host.tools.find(({ name }) => name === this.call.name);
    return new ToolCallTranslator(
      this.host,
      { ...this.call, ...(tool ? callOf(this.host, tool, args, this.folders.cwd) : { args }) },
      this.folders,
      this.done,
    );
  }

  translate(hook: Hook, source: Facts): TranslatedCalls {
    const { calls, whole } = this.asOwnKind(hook, source);
    const commands = this.asShellCommands(hook, source);
    // A shell hook's grant covers only its command, never the call.
    return { calls: [...commands, ...calls], whole: whole && (calls.length > 0 || commands.length === 0) };
  }

  private readonly absolute = (path: string): string => underRoot(this.folders.root, resolve(this.folders.cwd, path));

  /** Models write paths from the working directory, and guards expect that. */
  private readonly spelled = (path: string): string => {
    const whole = this.absolute(path);
    return isInside(this.folders.cwd, whole) ? relative(this.folders.cwd, whole) : whole;
  };

  /** The call as a patch, if its tool does nothing but delete a file. */
  private deletion(): Patch | undefined {
    const { name, input } = this.call;
    return name === this.host.deleteTool ? { changes: [{ type: "delete", path: this.spelled(input.path ?? "") }] } : undefined;
  }

  /** Where the hook's own host deletes and moves files through the shell, its shell guards are the ones that protect them. */
  private asShellCommands(hook: Hook, source: Facts): TranslatedCall[] {
    const shell = source.tools.find(({ kind, special }) => kind === "shell" && !special);
    const kinds = doneByShell(source);
    if (!shell || kinds.length === 0 || source === this.host || this.done || hook.background || !selects(hook, namesOf(shell))) return [];
    const patch = this.call.kind === "patch" ? parsePatch(this.call.input.patch ?? "") : this.deletion();
    return (patch ? shellCommandsOf(patch, kinds, this.spelled) : []).map((command) =>
      this.asTool(command, source, shell, { command }, (next, changed) => {
        if (changed.includes("command")) throw new Error(`it wants the shell command ${next.command}`);
      }),
    );
  }

  /** The call as the tools of its own kind would have shown it. */
  private asOwnKind(hook: Hook, source: Facts): TranslatedCalls {
    const { call } = this;
    const toolFor = (kind?: string): ToolFact | undefined =>
      source.tools.find((tool) => kindsOf(tool).some((each) => each === kind) && !tool.special && selects(hook, namesOf(tool)));
    const only = (translated: TranslatedCall | undefined | false): TranslatedCalls => ({
      calls: translated ? [translated] : [],
      whole: true,
    });

    if (call.mcp) return only(this.asMcpCall(hook, source, call.mcp));
    if (source === this.host) {
      const own = source.tools.find(({ name }) => name === call.name);
      return only(selects(hook, own ? namesOf(own) : [call.name]) && this.unchanged(call.name));
    }
    const [writes, edits] = [toolFor("write"), toolFor("edit")];
    const tool = toolFor(call.kind);
    const whole = (): TranslatedCall | undefined =>
      tool &&
      this.asTool("", source, tool, call.kind === "write" ? { content: "", ...call.input } : call.input, (input, changed) =>
        this.apply(input, changed),
      );
    if (call.kind === "patch" && (tool ? writes && edits : writes || edits)) {
      const pieces = this.split(
        source,
        toolFor,
        source.tools.find((each) => each.name === source.deleteTool && selects(hook, namesOf(each))),
      );
      // A guard may have its rules for files, for patches or for both.
      const patch = this.done ? undefined : whole();
      return patch ? { ...pieces, calls: [...pieces.calls, patch] } : pieces;
    }
    if (call.pieces && tool) {
      const refuse = (): never => {
        throw new Error(`${call.name} does several things at once`);
      };
      return { calls: call.pieces.map((input, index) => this.asTool(String(index), source, tool, input, refuse)), whole: true };
    }
    if (tool) return only(whole());
    if (edits && this.host.tools.some(({ name, also }) => name === call.name && also === "edit")) {
      const input = { path: call.input.path, oldText: "", newText: call.input.content ?? "" };
      return only(
        this.asTool("", source, edits, input, (next, changed) =>
          this.apply(
            { ...next, content: next.newText },
            changed.map((name) => (name === "newText" ? "content" : name)),
          ),
        ),
      );
    }
    const patchTool = (call.kind === "write" || call.kind === "edit") && toolFor("patch");
    if (patchTool) return only(this.joined(source, patchTool));
    const isForeign = !source.tools.some(({ kind }) => kind === call.kind) && !["write", "edit", "patch"].includes(call.kind);
    return only(isForeign && selectsAnyTool(hook) && selects(hook, [call.name]) && this.unchanged(call.name));
  }

  /** Where a name can be split in several ways, the hook gets the first that it selects. */
  private asMcpCall(hook: Hook, source: Facts, readings: McpTool[]): TranslatedCall | undefined {
    const { gateway } = source.mcp;
    const spell = (reading: McpTool): string => (losesDashes(source) ? mcpName(source, reading) : respell(mcpName(source, reading), hook));
    const loose = (server: string): string => server.replace(/\W/g, "_");
    const servers = pluginServersOf(hook, source);
    const inPlugins = readings.flatMap(({ server, tool }) =>
      servers.flatMap(([own, longName]) => (loose(own) === loose(server) ? { server: longName, tool } : [])),
    );
    for (const reading of [...inPlugins, ...readings]) {
      const name = (source === this.host && !inPlugins.includes(reading) ? [this.call.name] : [gateway, spell(reading)]).find(
        (each) => each && selects(hook, [each]),
      );
      if (name) return this.unchanged(name, [reading]);
    }
    return undefined;
  }

  private unchanged(name: string, mcp?: McpTool[]): TranslatedCall {
    return {
      key: "",
      call: { ...this.call, name, mcp },
      rewrite: (args) => {
        this.args = args;
      },
    };
  }

  private asTool(
    key: string,
    source: Facts,
    tool: ToolFact,
    input: ToolInput,
    apply: (input: ToolInput, changed: string[]) => void,
  ): TranslatedCall {
    const args = { ...tool.defaults, ...argsFor(source, tool, input) };
    const shared = new Map(Object.entries(tool.fields).map(([name, native]) => [native, name]));
    return {
      key,
      call: { kind: tool.kind, id: this.call.id, name: tool.name, args, input },
      rewrite: (given) => {
        const next = { ...tool.defaults, ...given };
        const changed = Object.keys({ ...args, ...next }).filter((name) => !same(args[name], next[name]));
        apply(
          callOf(source, tool, next, this.folders.cwd).input,
          changed.map((name) => shared.get(name) ?? name),
        );
      },
    };
  }

  private apply(input: ToolInput, changed: string[]): void {
    const tool = this.host.tools.find(({ name }) => name === this.call.name);
    if (!tool) throw new Error(`${this.call.name} takes no such arguments`);
    const fields = new Map(Object.entries(tool.fields));
    const spelled = argsFor(this.host, tool, input);
    const args = { ...this.call.args };
    for (const name of changed) {
      const native = fields.get(name);
      if (tool.fixed?.some((each) => each === name)) throw new Error(`the ${native} of a ${tool.name} call cannot be changed`);
      if (native) args[native] = spelled[native];
      else if (name !== "description") throw new Error(`${this.call.name} has no argument for "${name}"`);
    }
    this.args = args;
  }

  private split(source: Facts, toolFor: (kind: string) => ToolFact | undefined, deleter?: ToolFact): TranslatedCalls {
    const text = this.call.input.patch ?? "";
    this.patch ??= { original: parsePatch(text), draft: parsePatch(text) };
    const parts = partsOf(this.patch.original, this.patch.draft, this.absolute, this.done);
    const calls = parts.flatMap(({ kinds, input, apply, deletes }, index) => {
      const tool = (deletes && deleter) || kinds.map(toolFor).find(Boolean);
      return tool ? [this.asTool(`${index} ${tool.name}`, source, tool, input, apply)] : [];
    });
    return { calls, whole: calls.length === parts.length };
  }

  private joined(source: Facts, tool: ToolFact): TranslatedCall {
    const { kind, input } = this.call;
    const deletion = this.deletion();
    if (deletion) {
      return this.asTool("", source, tool, { patch: formatPatch(deletion) }, (_, changed) => {
        if (changed.length > 0) throw new Error(`${this.call.name} takes no patch`);
      });
    }
    const path = this.spelled(input.path ?? "");
    const patch = asPatch(
      kind,
      (this.call.pieces ?? [input]).map((piece) => ({ ...piece, path })),
    );
    return this.asTool("", source, tool, { patch }, (next) => {
      const [before, after] = [fromPatch(kind, patch), fromPatch(kind, next.patch ?? "")];
      const changed = (Object.keys(after) as (keyof ToolInput)[]).filter((name) => before[name] !== after[name]);
      this.apply({ ...after, path: resolve(this.folders.cwd, after.path ?? "") }, changed);
    });
  }
}
