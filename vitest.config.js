import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Most tests wait for a child process, so every core gets a worker.
    maxWorkers: "100%",
    globalSetup: "scripts/assets.js",
    projects: [
      {
        test: {
          name: "unit",
          include: ["tests/*.test.js", "tests/{bridge,team}/*.test.js"],
          // Windows starts processes slowly.
          testTimeout: process.platform === "win32" ? 300_000 : 60_000,
        },
      },
      {
        test: {
          name: "hosts",
          include: ["tests/hosts/*.test.js"],
          testTimeout: 600_000,
          maxConcurrency: 2,
        },
      },
      {
        test: {
          name: "shells",
          include: ["tests/shells/*.test.js"],
          testTimeout: 120_000,
          maxConcurrency: 2,
        },
      },
      {
        test: {
          name: "windows",
          /* The examples' snapshots show that Windows writes the same bytes. */ include: [
            "tests/windows/*.test.js",
            "tests/examples.test.js",
          ],
          testTimeout: 600_000,
          maxConcurrency: 1,
        },
      },
      { test: { name: "package", include: ["tests/package/*.test.js"], testTimeout: 600_000 } },
    ],
  },
});
