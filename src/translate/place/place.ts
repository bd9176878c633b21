// Decides how one hook gets onto one target, and grades it.

import type { Adapter } from "../../adapters/adapter.ts";
import { type EventFact, eventFact } from "../../adapters/facts.ts";
import { adapterOf } from "../../adapters/index.ts";
import { mainFile } from "../../adapters/shared/files.ts";
import { memo } from "../../formats/collections.ts";
import type { Grade } from "../../ir/finding.ts";
import { type Caveat, type Destination, type Hook, isScript, type SourceHook } from "../../ir/hook.ts";
import { cappedTimeout, differences, uncarriedFields } from "./differences.ts";
import { nativeHook } from "./native.ts";
import { plainHook } from "./plain.ts";
import { lossSeverity, type Note, type Route, type Routing, route, type Translation, unmapped } from "./route.ts";
import { terminalCaveat } from "./terminal.ts";

export interface Placement {
  grade: Grade;
  notes: Note[];
  /** The hook as an entry that the target runs by itself. */
  direct?: Hook;
  /** Or the events on which the bridge runs it. */
  routes?: Route[];
}

export interface PlacementOptions {
  destination: Destination;
  bridge: boolean;
  accept: readonly string[];
  /** The user's own keys for events, by their shared names. */
  keys: Record<string, string>;
  /** The variables of other hosts that load the target's file and have their own copies of these hooks. */
  guests: string[];
  /** The variables that the target's file gives all its hooks. */
  env?: Record<string, string>;
}

const dropped = (...notes: Note[]): Placement => ({ grade: "dropped", notes });
const noteOf = ({ code, message, help, source }: Caveat, severity: Note["severity"]): Note => ({ code, severity, message, help, source });

export function withNotes(placement: Placement, more: Note[]): Placement {
  if (more.length === 0) return placement;
  const { grade, notes, direct, routes } = placement;
  const isLossy = grade !== "dropped" && more.some(({ severity }) => severity !== "info");
  return { grade: isLossy ? "approximate" : grade, notes: more.concat(notes), direct, routes };
}

/** All that a hook's route depends on. */
const routeKey = memo(({ protocol, on, matcher, condition, background, jsonOutput, rounds, plugin }: Hook) =>
  [
    protocol,
    on,
    matcher?.text,
    matcher && "names" in matcher && matcher.names,
    condition?.rule,
    background,
    jsonOutput,
    String(rounds),
    JSON.stringify(plugin?.servers),
  ].join("\n"),
);

export class Placer {
  /** Many hooks share an event and a filter, and so a route. */
  private readonly routings = new Map<string, Routing & { bridged: Placement }>();

  constructor(
    private readonly adapter: Adapter,
    private readonly terms: PlacementOptions,
  ) {}

  private cross(translation: Translation): Placement {
    const { hook } = translation;
    const key = routeKey(hook);
    let routing = this.routings.get(key);
    if (!routing) {
      const found = route(translation);
      routing = {
        ...found,
        bridged: withNotes({ grade: "bridged", notes: [], routes: found.routes }, [...found.notes, ...differences(translation, found)]),
      };
      this.routings.set(key, routing);
    }
    if (routing.routes.length === 0) return dropped(...routing.notes);
    const notes = cappedTimeout(translation, routing).concat(uncarriedFields(translation));
    if (this.terms.bridge && isScript(hook.action)) return withNotes(routing.bridged, notes);
    const plain = plainHook(translation, routing, this.adapter);
    return plain.hook ? { grade: "approximate", notes: [plain.note, ...routing.notes, ...notes], direct: plain.hook } : dropped(plain.note);
  }

  private atHome({ hook, origin }: SourceHook, from?: EventFact): Placement | undefined {
    const { destination, guests, keys } = this.terms;
    const { facts } = this.adapter;
    // An original that returns to its own file is the user's again.
    const direct = nativeHook(hook, this.adapter, { ...this.terms, guests: origin === mainFile(this.adapter, destination) ? [] : guests });
    // These are about where the hook and its files are, and so hold on its own host too.
    const caveats = hook.caveats?.filter(({ code }) => ["bridge-data-missing", "path-outside", "private-secret"].includes(code)) ?? [];
    if (!direct || caveats.some(({ effect }) => effect === "unportable")) return undefined;
    const key = hook.key ?? (from?.naming && keys[from.event ?? ""]);
    if (from?.naming === "unknown" && !key) return dropped(unmapped(facts, from, lossSeverity(hook, from)));
    const native: Placement = { grade: "native", notes: [], direct: key && key !== hook.key ? { ...direct, key } : direct };
    return withNotes(
      native,
      caveats.map((caveat) => noteOf(caveat, "warning")),
    );
  }

  place(given: SourceHook): Placement {
    const { hook } = given;
    const { destination, accept, keys } = this.terms;
    const [source, target] = [adapterOf(hook.protocol).facts, this.adapter.facts];
    const from = eventFact(source, hook.on);
    const inert = hook.caveats?.find(({ effect }) => effect === "inert");
    const severity = inert || hook.caveats?.[0]?.harmless ? "warning" : lossSeverity(hook, from);
    if (hook.disabled) {
      return dropped({
        code: "hook-disabled",
        severity: "warning",
        message: "This hook is switched off, and stays off",
        help: "Switch it on at its source, then convert again.",
      });
    }
    if (!mainFile(this.adapter, destination)) {
      const message = `${target.label} has no private file for a project's hooks`;
      return dropped({
        code: "no-local-file",
        severity,
        message,
        help: "Pass --scope project to share the hook with everyone on the project.",
      });
    }
    const hopeless = terminalCaveat(hook, adapterOf(hook.protocol));
    if (hopeless) return dropped(noteOf(hopeless, "warning"));
    const widened: Note[] = [];
    if (hook.confinedTo) {
      const message = `This hook belongs to ${hook.confinedTo}, and on ${target.label} it would run in every session`;
      if (!accept.includes("scope-widened") && !given.accept?.includes("scope-widened")) {
        return dropped({ code: "scope-widened", severity, message, help: "Pass --accept scope-widened if that is what you want." });
      }
      widened.push({ code: "scope-widened", severity: "warning", message, help: "Have the script check whether it applies." });
    }
    const native = source === target && this.atHome(given, from);
    const notes = [...widened, ...(given.omissions ?? []).map((caveat) => noteOf(caveat, "warning"))];
    if (native) return withNotes(native, notes);

    const fatal = inert ?? hook.caveats?.find(({ effect }) => effect === "unportable");
    if (fatal) return dropped(noteOf(fatal, severity));
    if (!from) throw new Error(`${source.label} has no event ${hook.on}`);
    const placement = this.cross({ hook, source, from, target, keys });
    if (placement.grade === "dropped" || (!hook.caveats && notes.length === 0)) return placement;
    return withNotes(placement, [...notes, ...(hook.caveats ?? []).map((caveat) => noteOf(caveat, "warning"))]);
  }
}
