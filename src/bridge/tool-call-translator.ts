// Shows one host's tool call to another host's hooks, and carries their rewrites back.

import { relative, resolve } from "node:path";
import {
  type Facts,
  kindsOf,
  losesDashes,
  namesOf,
  shellToolsOf,
  type ToolFact,
} from "../adapters/facts.ts";
import {
  argsFor,
  callOf,
  doneByShell,
  mcpName,
  pluginServersOf,
} from "../adapters/shared/calls.ts";
import { selectedTools, selects, selectsAnyTool } from "../adapters/shared/filters.ts";
import { formatPatch, type Patch, parsePatch } from "../formats/patch.ts";
import { isInside } from "../formats/paths.ts";
import type { Filter, Hook } from "../ir/hook.ts";
import type { Fields } from "../ir/json.ts";
import type { McpTool, ToolCall, ToolInput } from "../ir/tool.ts";
import { asPatch, fromPatch, partsOf, shellCommandsOf } from "./file-changes.ts";
import type { Machine } from "./platform.ts";
import { agentHasBash, isWindows, withSlashes } from "./platform.ts";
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

/**
 * Some hosts turn `-` and `.` into `_`. The hook's own filter tells how its host spelled the name.
 */
function respell(name: string, { filter: { residue, mcp } }: Hook): string {
  const words = `${residue?.matcher} ${residue?.tool} ${mcp}`.match(/\w+(?:-\w+)+/g) ?? [];
  return words.reduce(
    (spelled, word) => spelled.replace(new RegExp(word.replaceAll("-", "[-_]")), word),
    name,
  );
}

const only = (call: TranslatedCall | undefined | false): TranslatedCalls => ({
  calls: call ? [call] : [],
  whole: true,
});

/** The tool among these as which a call of this kind is shown. */
const toolFor = (tools: ToolFact[], kind: string): ToolFact | undefined =>
  tools.find((tool) => !tool.special && kindsOf(tool).some((each) => each === kind));

export class ToolCallTranslator {
  private args?: Fields;
  private patch?: { original: Patch; draft: Patch };

  constructor(
    private readonly host: Facts,
    private readonly call: ToolCall,
    private readonly around: { cwd: string; root: string; system?: Machine },
    /** The call has run, so a file's hunks are shown as one edit. */
    private readonly done: boolean,
  ) {}

  /** The call's arguments after all rewrites, if they differ. */
  rewritten(): Fields | undefined {
    if (this.patch && !same(this.patch.original, this.patch.draft))
      this.apply({ patch: formatPatch(this.patch.draft) }, ["patch"]);
    return this.args && !same(this.args, this.call.args) ? this.args : undefined;
  }

  /** A translator of the same call with other arguments. Throws if its tool cannot take them. */
  withArguments(args: Fields): ToolCallTranslator {
    const tool = this.host.tools.find(({ name }) => name === this.call.name);
    return new ToolCallTranslator(
      this.host,
      { ...this.call, ...(tool ? callOf(this.host, tool, args, this.around.cwd) : { args }) },
      this.around,
      this.done,
    );
  }

  translate(hook: Hook, source: Facts): TranslatedCalls {
    const { calls, whole } = this.asOwnKind(hook, source);
    const commands = this.asShellCommands(hook, source);
    // A shell hook's grant covers only its command, never the call.
    return {
      calls: [...commands, ...calls],
      whole: whole && (calls.length > 0 || commands.length === 0),
    };
  }

  private readonly absolute = (path: string): string =>
    underRoot(this.around.root, resolve(this.around.cwd, path));

  /** Models write paths from the working directory, and guards expect that. */
  private readonly spelled = (path: string): string => {
    const whole = this.absolute(path);
    return withSlashes(isInside(this.around.cwd, whole) ? relative(this.around.cwd, whole) : whole);
  };

  /** The call as a patch, if its tool does nothing but delete a file. */
  private deletion(): Patch | undefined {
    const { name, input } = this.call;
    return name === this.host.deleteTool
      ? { changes: [{ type: "delete", path: this.spelled(input.path ?? "") }] }
      : undefined;
  }

  /**
   * Where the hook's own host deletes and moves files through the shell, its shell guards are the
   * ones that protect them.
   */
  private asShellCommands(hook: Hook, source: Facts): TranslatedCall[] {
    const shell = source.tools.find(({ kind, special }) => kind === "shell" && !special);
    const kinds = doneByShell(source);
    if (
      !shell ||
      kinds.length === 0 ||
      source === this.host ||
      this.done ||
      hook.run.background ||
      !selects(hook.filter, source, namesOf(shell))
    )
      return [];
    const patch =
      this.call.kind === "patch" ? parsePatch(this.call.input.patch ?? "") : this.deletion();
    return (patch ? shellCommandsOf(patch, kinds, this.spelled) : []).map((command) =>
      this.asTool(command, source, shell, { command }, (next, changed) => {
        if (changed.includes("command"))
          throw new Error(`it wants the shell command ${next.command}`);
      }),
    );
  }

  /** The call as the tools of its own kind would have shown it. */
  private asOwnKind(hook: Hook, source: Facts): TranslatedCalls {
    const { call } = this;
    const { filter } = hook;
    if (call.mcp) return only(this.asMcpCall(hook, source, call.mcp));
    if (source === this.host) {
      const own = source.tools.find(({ name }) => name === call.name);
      return only(
        selects(filter, source, own ? namesOf(own) : [call.name]) && this.unchanged(call.name),
      );
    }
    const selected = selectedTools(filter, source);
    if (call.kind === "patch") return this.fromPatchCall(source, selected);
    if (call.kind === "shell" && shellToolsOf(source))
      return this.asEitherShell(hook, source, selected);
    const tool = toolFor(selected, call.kind);
    if (tool) return this.asOneTool(source, tool);
    if (call.kind === "write" || call.kind === "edit")
      return only(this.asOtherChange(source, selected));
    return only(this.isWantedAsItIs(filter, source) && this.unchanged(call.name));
  }

  /** A host with one shell tool gives it PowerShell on Windows, whatever the tool is called. */
  private isPowerShell(): boolean {
    const [, second] = shellToolsOf(this.host) ?? [];
    if (second) return this.call.name === second.name;
    return isWindows(this.around.system) && this.host.process.windows.shells[0] !== "bash";
  }

  /**
   * For a hook whose own host has two shell tools. A PowerShell command is shown under the usual
   * tool's name to a hook that might otherwise pass over it.
   */
  private asEitherShell(
    { filter, run }: Hook,
    source: Facts,
    selected: ToolFact[],
  ): TranslatedCalls {
    const usual = toolFor(selected, "shell");
    const isPowerShell = this.isPowerShell();
    const second = isPowerShell && selected.find((tool) => tool.isPowerShell);
    const isPrepared =
      run.knowsPowerShell ??
      !(selectsAnyTool(filter, source) || agentHasBash(source.process, this.around.system));
    if (second && (isPrepared || !usual)) return this.asOneTool(source, second);
    // A hook that takes the command for bash cannot approve it.
    return usual ? { ...this.asOneTool(source, usual), whole: !isPowerShell } : only(undefined);
  }

  /**
   * A tool that the hook's own host lacks goes to hooks for every tool, and to those that name its
   * kind.
   */
  private isWantedAsItIs(filter: Filter, source: Facts): boolean {
    const { kind, name } = this.call;
    if (source.tools.some((tool) => tool.kind === kind)) return false;
    if (filter.tools?.some((wanted) => wanted === kind)) return true;
    return selectsAnyTool(filter, source) && selects(filter, source, [name]);
  }

  private asOneTool(source: Facts, tool: ToolFact): TranslatedCalls {
    const { kind, name, input, pieces } = this.call;
    if (!pieces)
      return only(
        this.asTool(
          "",
          source,
          tool,
          kind === "write" ? { content: "", ...input } : input,
          this.apply,
        ),
      );
    const refuse = (): never => {
      throw new Error(`${name} does several things at once`);
    };
    return {
      calls: pieces.map((piece, index) => this.asTool(String(index), source, tool, piece, refuse)),
      whole: true,
    };
  }

  /** A guard may have its rules for files, for patches or for both. */
  private fromPatchCall(source: Facts, selected: ToolFact[]): TranslatedCalls {
    const [writes, edits, patches] = ["write", "edit", "patch"].map((kind) =>
      toolFor(selected, kind),
    );
    if (patches && !(writes && edits)) return this.asOneTool(source, patches);
    if (!writes && !edits) return only(undefined);
    const pieces = this.split(source, selected);
    if (!patches || this.done) return pieces;
    return { ...pieces, calls: [...pieces.calls, ...this.asOneTool(source, patches).calls] };
  }

  /**
   * A write that may really be an edit is shown as one. Otherwise a write or an edit is shown as a
   * patch.
   */
  private asOtherChange(source: Facts, selected: ToolFact[]): TranslatedCall | undefined {
    const { name, input } = this.call;
    const edits = toolFor(selected, "edit");
    const patches = toolFor(selected, "patch");
    const mayBeEdit = this.host.tools.some((tool) => tool.name === name && tool.also === "edit");
    if (!edits || !mayBeEdit) return patches && this.joined(source, patches);
    const edit = { path: input.path, oldText: "", newText: input.content ?? "" };
    return this.asTool("", source, edits, edit, (next, changed) => {
      const fields = changed.map((field) => (field === "newText" ? "content" : field));
      this.apply({ ...next, content: next.newText }, fields);
    });
  }

  /** Where a name can be split in several ways, the hook gets the first that it selects. */
  private asMcpCall(hook: Hook, source: Facts, readings: McpTool[]): TranslatedCall | undefined {
    const { gateway } = source.mcp;
    const spell = (reading: McpTool): string =>
      losesDashes(source) ? mcpName(source, reading) : respell(mcpName(source, reading), hook);
    const loose = (server: string): string => server.replace(/\W/g, "_");
    const servers = pluginServersOf(hook, source);
    const inPlugins = readings.flatMap(({ server, tool }) =>
      servers.flatMap(([own, longName]) =>
        loose(own) === loose(server) ? { server: longName, tool } : [],
      ),
    );
    for (const reading of [...inPlugins, ...readings]) {
      const name = (
        source === this.host && !inPlugins.includes(reading)
          ? [this.call.name]
          : [gateway, spell(reading)]
      ).find((each) => each && selects(hook.filter, source, [each], reading));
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
        const changed = Object.keys({ ...args, ...next }).filter(
          (name) => !same(args[name], next[name]),
        );
        apply(
          callOf(source, tool, next, this.around.cwd).input,
          changed.map((name) => shared.get(name) ?? name),
        );
      },
    };
  }

  private readonly apply = (input: ToolInput, changed: string[]): void => {
    const tool = this.host.tools.find(({ name }) => name === this.call.name);
    if (!tool) throw new Error(`${this.call.name} takes no such arguments`);
    const fields = new Map(Object.entries(tool.fields));
    const spelled = argsFor(this.host, tool, input);
    const args = { ...this.call.args };
    for (const name of changed) {
      const native = fields.get(name);
      if (tool.fixed?.some((each) => each === name))
        throw new Error(`the ${native} of a ${tool.name} call cannot be changed`);
      if (native) args[native] = spelled[native];
      else if (name !== "description")
        throw new Error(`${this.call.name} has no argument for "${name}"`);
    }
    this.args = args;
  };

  private split(source: Facts, selected: ToolFact[]): TranslatedCalls {
    const deleter = selected.find(({ name }) => name === source.deleteTool);
    const text = this.call.input.patch ?? "";
    this.patch ??= { original: parsePatch(text), draft: parsePatch(text) };
    const parts = partsOf(this.patch.original, this.patch.draft, this.absolute, this.done);
    const calls = parts.flatMap(({ kinds, input, apply, deletes }, index) => {
      const tool =
        (deletes && deleter) || kinds.map((kind) => toolFor(selected, kind)).find(Boolean);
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
      const before = fromPatch(kind, patch);
      const after = fromPatch(kind, next.patch ?? "");
      const changed = (Object.keys(after) as (keyof ToolInput)[]).filter(
        (name) => before[name] !== after[name],
      );
      this.apply({ ...after, path: resolve(this.around.cwd, after.path ?? "") }, changed);
    });
  }
}
