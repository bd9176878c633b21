import type { ToolCall, ToolResult } from "./tool.ts";

export const eventNames = [
  "session-start",
  "prompt",
  "before-tool",
  "permission",
  "after-tool",
  "tool-failure",
  "stop",
  "subagent-start",
  "subagent-stop",
  "before-compact",
  "after-compact",
  "notification",
  "interrupt",
  "session-end",
] as const;

export type EventName = (typeof eventNames)[number];

/** Events that decide whether a tool call runs. */
export const guardsTools = (event: string | undefined): boolean =>
  event === "before-tool" || event === "permission";

/** Events that come again and again, and so can bring the model what an earlier hook had to say. */
export const deliversContext = (event: string | undefined): boolean =>
  ["prompt", "before-tool", "after-tool", "tool-failure"].includes(event ?? "");

export const isStop = (event: string | undefined): boolean =>
  event === "stop" || event === "subagent-stop";

/** The type of a host's all-purpose subagent, which every host names differently. */
export const GENERAL_AGENT = "(general)";

/** One firing of an event, free of any host's spelling. */
export interface HookEvent {
  session: string;
  cwd: string;
  /** The project, on hosts that tell it only in the payload. */
  root?: string;
  /** Where the host was launched, on hosts that tell it and may be launched below the root. */
  launchedIn?: string;
  /** This firing means nothing to other hosts, so only the host's own hooks run. */
  ownOnly?: boolean;
  /** For the user, where the payload lacks what hooks need. */
  notice?: string;
  transcript?: string;
  model?: string;
  turn?: string;
  permissionMode?: string;
  /** Set inside a subagent, and when one starts or stops. */
  agent?: { id: string; type: string; transcript?: string };
  /**
   * Why the event fired: how the session began or ended, what triggered compaction, the kind of
   * notification.
   */
  cause?: string;
  /**
   * The prompt, the agent's last message, the notification, or the instructions for or summary of a
   * compaction.
   */
  text?: string;
  call?: ToolCall;
  result?: ToolResult;
  /** A stop hook has already sent the agent back in this turn. */
  continued?: boolean;
  /** How often. */
  rounds?: number;
  /** The agent has used a tool since it was last sent back. */
  worked?: boolean;
}
