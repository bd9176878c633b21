// Decides how one hook gets onto one target, and grades it.
import type { Adapter } from "../adapters/adapter.ts";
import { eventFact } from "../adapters/facts.ts";
import { adapterOf } from "../adapters/index.ts";
import type { Grade } from "../ir/finding.ts";
import type { Hook, Scope } from "../ir/hook.ts";
import { cappedTimeout, differences, uncarriedFields } from "./differences.ts";
import { plainHook } from "./plain.ts";
import { type Crossing, lossSeverity, type Note, type Route, route } from "./route.ts";

export interface Placement {
  grade: Grade;
  notes: Note[];
  /** The hook as an entry that the target runs by itself. */
  direct?: Hook;
  /** Or the events on which the bridge runs it. */
  routes?: Route[];
}

export interface Terms {
  scope: Scope;
  bridge: boolean;
  accept: readonly string[];
}

const dropped = (...notes: Note[]): Placement => ({ grade: "dropped", notes });
const gradeWith = (notes: Note[], best: Grade): Grade => (notes.some(({ severity }) => severity !== "info") ? "approximate" : best);

function cross(crossing: Crossing, adapter: Adapter, bridge: boolean): Placement {
  const routing = route(crossing);
  if (routing.routes.length === 0) return dropped(...routing.notes);
  const { type } = crossing.hook.action;
  const notes = [...routing.notes, ...cappedTimeout(crossing, routing), ...uncarriedFields(crossing)];
  if (bridge && (type === "command" || type === "http")) {
    notes.push(...differences(crossing, routing));
    return { grade: gradeWith(notes, "bridged"), notes, routes: routing.routes };
  }
  const { hook, note } = plainHook(crossing, routing, adapter);
  return hook ? { grade: "approximate", notes: [note, ...notes], direct: hook } : dropped(note);
}

export function place(hook: Hook, adapter: Adapter, { scope, bridge, accept }: Terms): Placement {
  const [source, target] = [adapterOf(hook.protocol).facts, adapter.facts];
  const from = eventFact(source, hook.on);
  const inert = hook.caveats?.find(({ effect }) => effect === "inert");
  const severity = inert ? "warning" : lossSeverity(hook, from);
  if (hook.disabled) {
    return dropped({
      code: "hook-disabled",
      severity: "warning",
      message: "This hook is switched off, and stays off",
      help: "Switch it on at its source, then convert again.",
    });
  }
  if (!target.files[scope]) {
    const message = `${target.label} has no private file for a project's hooks`;
    return dropped({
      code: "no-local-file",
      severity,
      message,
      help: "Pass --scope project to share the hook with everyone on the project.",
    });
  }
  const widened: Note[] = [];
  if (hook.confinedTo) {
    const message = `This hook belongs to ${hook.confinedTo}, and on ${target.label} it would run in every session`;
    if (!accept.includes("scope-widened"))
      return dropped({ code: "scope-widened", severity, message, help: "Pass --accept scope-widened if that is what you want." });
    widened.push({ code: "scope-widened", severity: "warning", message, help: "Have the script check whether it applies." });
  }

  const needsRuntime = hook.once || (hook.plugin && (hook.action.type === "command" || hook.action.type === "http"));
  const isBroken = hook.caveats?.some(({ code }) => code === "bridge-data-missing");
  if (source === target && !needsRuntime && !isBroken) return { grade: gradeWith(widened, "native"), notes: widened, direct: hook };

  const fatal = inert ?? hook.caveats?.find(({ effect }) => effect === "unportable");
  if (fatal) return dropped({ code: fatal.code, severity, message: fatal.message, help: fatal.help });
  if (!from) throw new Error(`${source.label} has no event ${hook.on}`);
  const placement = cross({ hook, source, from, target }, adapter, bridge);
  if (placement.grade === "dropped") return placement;
  const caveats = (hook.caveats ?? []).map(({ code, message, help }): Note => ({ code, severity: "warning", message, help }));
  const notes = [...widened, ...caveats, ...placement.notes];
  return { ...placement, notes, grade: gradeWith(notes, placement.grade) };
}
