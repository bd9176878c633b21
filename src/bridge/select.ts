// Applies a hook's filter to a tool call.

import type { Hook } from "../ir/hook.ts";
import { disk } from "./disk.ts";
import type { Job } from "./job.ts";
import type { ToolCallTranslator, TranslatedCalls } from "./tool-call-translator.ts";

/** The calls that a hook is to see, as its script's protocol shows them. */
export function selectedCalls(
  hook: Hook,
  translator: ToolCallTranslator,
  job: Job,
): TranslatedCalls {
  const { residue, ...shared } = hook.filter;
  const { protocolOf } = job.system;
  // A residue is tested on the call as the host whose syntax it is in would have shown it.
  const { facts, meetsRule } = protocolOf(residue?.host ?? hook.protocol);
  const all = translator.translate(hook, facts);
  const rule = residue?.rule;
  const calls = all.calls.filter(
    ({ call }) => rule === undefined || meetsRule?.(rule, call, { ...job, ...disk }),
  );
  const whole = all.whole && calls.length === all.calls.length;
  if (facts.id === hook.protocol || calls.length === 0) return { calls, whole };

  const spoken = translator.translate({ ...hook, filter: shared }, protocolOf(hook.protocol).facts);
  const paths = [undefined, ...calls.map(({ call }) => call.input.path)];
  return {
    calls: spoken.calls.filter(({ call }) => paths.includes(call.input.path)),
    whole: whole && spoken.whole,
  };
}
