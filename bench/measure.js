import { spawnSync } from "node:child_process";

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Runs each case in turn, `rounds` times over, so that all see the same machine. Returns the median
 * milliseconds by name.
 */
export function race(rounds, cases) {
  const times = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, { before, run }] of Object.entries(cases)) {
      before?.();
      const start = performance.now();
      run();
      if (round > 0) times[name].push(performance.now() - start);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

/** A case that is one whole process. It must end with one of `statuses`. */
export function command(box, [file, ...args], { before, input, statuses = [0] } = {}) {
  const run = (env = {}) => {
    const result = spawnSync(file, args, {
      cwd: box.project,
      env: { ...box.env, ...env },
      input,
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    });
    if (!statuses.includes(result.status))
      throw new Error(
        `${args.join(" ")} exited ${result.status}\n${result.stderr}${result.stdout.slice(0, 2000)}`,
      );
    return result;
  };
  return { before, run };
}

/** The peak memory of a case that runs Node, in MB. */
export function peakMemory({ before, run }) {
  before?.();
  const { stderr } = run({
    NODE_OPTIONS: `--require ${JSON.stringify(`${import.meta.dirname}/report-memory.cjs`)}`,
  });
  return Math.round(Number(/peak (\d+)/.exec(stderr)[1]) / 1024);
}
