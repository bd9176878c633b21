// The libraries that most runs do not need, and that take longer to load than such a run.
// Only `require` is lazy, synchronous and seen by bundlers, so this one file is CommonJS.
exports.yaml = () => require("yaml");
exports.toml = () => require("toml-eslint-parser");
exports.babel = () => require("@babel/parser");
exports.sucrase = () => require("sucrase");
exports.ignore = () => require("ignore");
exports.writeFileAtomic = () => require("write-file-atomic");
