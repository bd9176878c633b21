// yargs and signal-exit use these three, and Node's own module takes several milliseconds to load.
const check = (holds, message) => {
  if (!holds) throw new Error(message ?? "Assertion failed");
};
exports.strictEqual = exports.equal = (actual, expected, message) => check(actual === expected, message);
exports.notStrictEqual = (actual, expected, message) => check(actual !== expected, message);
