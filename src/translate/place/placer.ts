// Decides how one hook gets onto one target, and grades it.

import type { EventFact, Facts } from "../../adapters/facts.ts";
import { eventKeyOf, eventOf } from "../../adapters/facts.ts";
import { adapterOf, hostHookOf } from "../../adapters/index.ts";
import { mainFile } from "../../adapters/shared/files.ts";
import { memo } from "../../formats/collections.ts";
import type { Code, Severity } from "../../ir/finding.ts";
import { isInert, note, warning } from "../../ir/finding.ts";
import type { Filter, Hook } from "../../ir/hook.ts";
import { isScript } from "../../ir/hook.ts";
import type { Installation } from "../read/installations.ts";
import type { EventKeys } from "../read/project.ts";
import {
  cappedTimeout,
  differences,
  missedPowerShell,
  neededShell,
  uncarriedFields,
} from "./differences.ts";
import { lossSeverity, unmapped } from "./gaps.ts";
import type { EntrySetting } from "./native.ts";
import { losesRefusal, nativeHook } from "./native.ts";
import type { Placement } from "./placement.ts";
import { dropped, withLosses } from "./placement.ts";
import { plainHook } from "./plain.ts";
import type { Route, Routing, Translation } from "./route.ts";
import { route } from "./route.ts";
import { needsTerminal } from "./terminal.ts";

export interface PlacementOptions {
  accept: readonly string[];
  eventKeys: EventKeys;
}

/** These are about where a hook and its files are, and so hold on its own host too. */
const HOLD_AT_HOME: Code[] = [
  "bridge-data-missing",
  "path-outside",
  "private-secret",
  "env-not-carried",
];

const switchedOff = warning(
  "hook-disabled",
  "This hook is switched off, and stays off",
  "Switch it on at its source, then convert again.",
);

const statusLost = note(
  "exit-status-lost",
  "On Windows, PowerShell turns this guard's exit 2 into 1, which does not block",
  'Answer in JSON, or end its command for Windows with "; exit $LASTEXITCODE".',
);

const windowsLeftOut = warning(
  "port-by-hand",
  "A plain entry cannot hold this hook's command for Windows, so that is left out",
  "Use one command that runs on every system.",
);

const textOfFilter = memo((filter: Filter) => JSON.stringify(filter));

/** Hooks for which this is the same have the same routes and differences. */
const routeKey = memo(({ protocol, event, native, filter, run }: Hook) =>
  [
    protocol,
    native?.on ?? JSON.stringify(event),
    run.background,
    run.jsonOutput,
    run.knowsPowerShell,
    String(run.rounds),
    textOfFilter(filter),
    native?.matcher?.text,
  ].join(),
);

/**
 * Losing a hook is no error if it never ran, or if its reader knows that it could block nothing.
 */
function dropSeverity(hook: Hook, from?: EventFact): Severity {
  const [first] = hook.findings ?? [];
  const isHarmless = first?.effect === "unportable" && first.severity !== "error";
  return isInert(hook) || isHarmless ? "warning" : lossSeverity(hook, from);
}

/** The routes of hooks that are known to be bridged on the target. */
export function withRoutes(
  hooks: Hook[],
  target: Facts,
  eventKeys: EventKeys,
): { hook: Hook; routes: Route[] }[] {
  const known = new Map<string, Route[]>();
  return hooks.map((hook) => {
    const source = adapterOf(hook.protocol).facts;
    const from = eventOf(hook, source);
    const routes =
      known.get(routeKey(hook)) ??
      (from ? route({ hook, source, from, target, eventKeys }).routes : []);
    known.set(routeKey(hook), routes);
    return { hook, routes };
  });
}

export class Placer {
  private readonly routings = new Map<string, Routing & { bridged: Placement }>();
  private readonly file?: string;

  constructor(
    private readonly installation: Installation,
    private readonly setting: EntrySetting,
    private readonly options: PlacementOptions,
  ) {
    this.file = mainFile(installation.target, installation.destination);
  }

  private routingOf(translation: Translation): Routing & { bridged: Placement } {
    const key = routeKey(translation.hook);
    const known = this.routings.get(key);
    if (known) return known;
    const routing = route(translation);
    const findings = [
      ...routing.findings,
      ...differences(translation, routing),
      ...missedPowerShell(translation.hook, translation.source, translation.target),
    ];
    const graded = {
      ...routing,
      bridged: withLosses({ grade: "bridged", findings: [], routes: routing.routes }, findings),
    };
    this.routings.set(key, graded);
    return graded;
  }

  private translate(translation: Translation): Placement {
    const routing = this.routingOf(translation);
    if (routing.routes.length === 0) return dropped(...routing.findings);
    const findings = cappedTimeout(translation, routing).concat(
      neededShell(translation),
      uncarriedFields(translation),
    );
    if (this.installation.bridge && isScript(translation.hook.action))
      return withLosses(routing.bridged, findings);
    const { hook: direct, finding } = plainHook(translation, routing, this.installation.target);
    return direct
      ? { grade: "approximate", findings: [finding, ...routing.findings, ...findings], direct }
      : dropped(finding);
  }

  /** Returns nothing where the hook needs the bridge even on its own host. */
  private atHome(hook: Hook, from?: EventFact): Placement | undefined {
    const { target, destination } = this.installation;
    const written = hostHookOf(hook);
    const isBack = hook.origin === this.file;
    const direct = nativeHook(
      written,
      target,
      isBack ? { ...this.setting, withOwnCopies: [] } : this.setting,
    );
    const findings = hook.findings?.filter(({ code }) => HOLD_AT_HOME.includes(code)) ?? [];
    if (!direct || findings.some(({ effect }) => effect)) return undefined;
    const key = written.key ?? (from?.naming && this.options.eventKeys[from.event ?? ""]);
    if (from?.naming === "unknown" && !key)
      return dropped(unmapped(target.facts, from, lossSeverity(hook, from)));
    const keyed = key && key !== written.key ? { ...direct, key } : direct;
    const isOriginal = isBack && keyed === written && destination !== "plugin";
    return withLosses({ grade: "native", findings: [], direct: keyed, isOriginal }, [
      ...findings,
      ...missedPowerShell(hook, target.facts, target.facts),
      ...(losesRefusal(direct, target.facts) ? [statusLost] : []),
    ]);
  }

  private placeLive(hook: Hook, source: Facts, from?: EventFact): Placement {
    const target = this.installation.target.facts;
    const native = source === target && this.atHome(hook, from);
    if (native) return native;
    if (source === target && hook.run.windows !== undefined && !this.installation.bridge) {
      const rest = this.placeLive(
        { ...hook, run: { ...hook.run, windows: undefined } },
        source,
        from,
      );
      return withLosses(rest, [windowsLeftOut]);
    }
    const { findings = [] } = hook;
    const fatal =
      findings.find(({ effect }) => effect === "inert") ?? findings.find(({ effect }) => effect);
    if (fatal) return dropped({ ...fatal, severity: dropSeverity(hook, from) });
    if (!from) throw new Error(`${source.label} has no event ${eventKeyOf(hook, source)}`);
    const placement = this.translate({
      hook,
      source,
      from,
      target,
      eventKeys: this.options.eventKeys,
    });
    return placement.grade === "dropped" ? placement : withLosses(placement, findings);
  }

  place(hook: Hook): Placement {
    const { target, purpose } = this.installation;
    const { label } = target.facts;
    const source = adapterOf(hook.protocol);
    const from = eventOf(hook, source.facts);
    if (hook.run.disabled) return dropped(switchedOff);
    if (!this.file) {
      const help = "Pass --scope project to share the hook with everyone on the project.";
      return dropped({
        code: "no-local-file",
        severity: dropSeverity(hook, from),
        message: `${label} has no private file for a project's hooks`,
        help,
      });
    }
    const hopeless = needsTerminal(hook.action, source);
    if (hopeless) return dropped(hopeless);
    if (!hook.run.confinedTo) return this.placeLive(hook, source.facts, from);

    const code = "scope-widened";
    const message = `This hook belongs to ${hook.run.confinedTo}, and on ${label} it would run in every session`;
    if (
      purpose === "install" &&
      !this.options.accept.includes(code) &&
      !hook.accept?.includes(code)
    ) {
      return dropped({
        code,
        severity: dropSeverity(hook, from),
        message,
        help: "Pass --accept scope-widened if that is what you want.",
      });
    }
    const placement = this.placeLive(hook, source.facts, from);
    return placement.grade === "dropped"
      ? placement
      : withLosses(placement, [
          warning(code, message, "Have the script check whether it applies."),
        ]);
  }
}
