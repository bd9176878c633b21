import { asFields, asList, asText, tryParseJson } from "../../formats/values.ts";
import type { Fields } from "../../ir/json.ts";
import type { ToolCall, ToolInput, ToolResult } from "../../ir/tool.ts";
import type { EventFact } from "../facts.ts";
import { runsForCause } from "../facts.ts";
import type { Protocol, Surroundings } from "../protocol.ts";
import { decodeCall, nativeAgent, sharedAgent } from "../shared/calls.ts";
import { facts } from "./facts.ts";

export const isGateway = (call?: ToolCall): boolean => call?.name === facts.mcp.gateway;

function decodeToolCall({ name, args: given, id }: Fields, cwd: string): ToolCall {
  const args = asFields(given);
  const call = { ...decodeCall(facts, name, args, cwd), id: asText(id) };
  if (isGateway(call)) {
    const server = asText(args.ServerName);
    const tool = asText(args.ToolName);
    if (!server || !tool) throw new Error(`the ${name} call names no server and tool`);
    return {
      ...call,
      kind: "mcp",
      args: asFields(tryParseJson(asText(args.Arguments) ?? "") ?? args.Arguments),
      mcp: [{ server, tool }],
    };
  }
  const several = (pieces: ToolInput[]): ToolCall => ({
    ...call,
    input: pieces[0] ?? call.input,
    pieces: pieces.length > 1 ? pieces : undefined,
  });
  if (call.kind === "agent") {
    return several(
      asList(args.Subagents)
        .map(asFields)
        .map(({ Prompt, TypeName }) => ({
          prompt: asText(Prompt),
          agentType: asText(TypeName) && sharedAgent(facts, String(TypeName)),
        })),
    );
  }
  if (call.kind === "grep")
    return several(
      asList(args.Includes).map((include) => ({ ...call.input, include: String(include) })),
    );
  const chunks = asList(args.ReplacementChunks);
  const pieces = chunks.map(
    (chunk) =>
      decodeCall(
        facts,
        "replace_file_content",
        { ...asFields(chunk), TargetFile: args.TargetFile },
        cwd,
      ).input,
  );
  return chunks.length > 0 ? { ...call, pieces } : call;
}

function decodeResult(error = ""): ToolResult {
  const exitCode = Number(/^exit status (\d+)$/.exec(error)?.[1]);
  return exitCode
    ? { outcome: "nonzero", text: "", exitCode }
    : { outcome: error ? "error" : "success", text: error };
}

function foldersOf(
  { toolCall, workspacePaths, cwd: given }: Fields,
  { root, isRooted }: Surroundings,
): { cwd: string; root: string } {
  const workspace = asText(asList(workspacePaths)[0]) ?? (asText(given) || undefined);
  const cwd =
    asText(asFields(asFields(toolCall).args).Cwd) ||
    asText(given) ||
    (isRooted ? root : (workspace ?? root));
  return { cwd, root: workspace ?? cwd };
}

const isMidTurn = ({ invocationNum = 0 }: Fields, { event }: EventFact): boolean =>
  event === "prompt" && invocationNum !== 0;

const isCutShort = ({ terminationReason }: Fields, { event }: EventFact): boolean =>
  event === "stop" &&
  !/^(model_stop|no_tool_call)$/i.test(asText(terminationReason) || "model_stop");

/**
 * Older builds send no event name, `cwd`, prompt or `continuationActive`, and may name no
 * workspace.
 */
export const decodeEvent: Protocol["decodeEvent"] = (payload, around) => {
  const { fact } = around;
  const text = (field: string): string | undefined => asText(payload[field]) || undefined;
  const toolCall = asFields(payload.toolCall);
  const folders = foldersOf(payload, around);
  const isBlind = fact.outcomes !== undefined && !payload.toolCall;
  const startsTurn = fact.event === "prompt" && !isMidTurn(payload, fact);
  return {
    session: text("conversationId") ?? "",
    ...folders,
    ownOnly: isMidTurn(payload, fact) || isCutShort(payload, fact) || isBlind,
    notice:
      startsTurn && !("lastUserInput" in payload)
        ? "This build of Antigravity does not show hooks the prompt, so they cannot check it."
        : undefined,
    transcript: text("transcriptPath"),
    model: text("modelName"),
    cause: fact.event === "session-start" ? "startup" : undefined,
    text: fact.event === "prompt" ? text("lastUserInput") : undefined,
    call: fact.matcher === "tool" && !isBlind ? decodeToolCall(toolCall, folders.cwd) : undefined,
    result: fact.outcomes && decodeResult(text("error")),
    continued:
      fact.event === "stop" &&
      Boolean(payload.continuationActive ?? Number(payload.executionNum) > 0),
  };
};

function encodeArguments(call: ToolCall, cwd: string): Fields {
  const [mcp] = call.mcp ?? [];
  if (isGateway(call))
    return { ServerName: mcp?.server, ToolName: mcp?.tool, Arguments: call.args };
  if (call.kind === "agent")
    return {
      Subagents: [
        { Prompt: call.input.prompt, TypeName: nativeAgent(facts, call.input.agentType ?? "") },
      ],
      ...call.args,
    };
  if (typeof call.args.Includes === "string")
    return { ...call.args, Includes: [call.args.Includes] };
  return call.kind === "shell" ? { Cwd: cwd, ...call.args } : call.args;
}

export const encodeEvent: Protocol["encodeEvent"] = (hookEvent, { fact, root, hook }) => {
  const { call, result, cwd, continued = false, rounds = 0 } = hookEvent;
  if (
    (fact.event === "session-start" && !runsForCause(hook, fact, hookEvent.cause)) ||
    (fact.event === "prompt" && hookEvent.agent)
  )
    return undefined;
  const error =
    result?.outcome === "nonzero"
      ? `exit status ${result.exitCode}`
      : result?.outcome === "error"
        ? result.text
        : "";
  return {
    conversationId: hookEvent.session,
    workspacePaths: [root],
    transcriptPath: hookEvent.transcript ?? "",
    artifactDirectoryPath: "",
    modelName: hookEvent.model ?? "",
    hookEventName: fact.key,
    cwd,
    ...(fact.event === "prompt" && {
      lastUserInput: hookEvent.text ?? "",
      invocationNum: 0,
      initialNumSteps: 0,
    }),
    ...(call && {
      stepIdx: 0,
      toolCall: { id: call.id, name: call.name, args: encodeArguments(call, cwd) },
    }),
    ...(result && { error }),
    ...(fact.event === "stop" && {
      executionNum: rounds,
      terminationReason: "NO_TOOL_CALL",
      error,
      fullyIdle: true,
      continuationActive: continued,
    }),
  };
};
