import { describeScenarios } from "./describe-scenarios.js";
import { hosts } from "./drivers/index.js";
import { isPlayed } from "./matrix.js";

for (const host of hosts) describeScenarios(host, (from, { steps }) => isPlayed(from, host, steps));
