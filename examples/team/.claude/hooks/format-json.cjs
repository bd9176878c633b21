const { existsSync, readFileSync, writeFileSync } = require("node:fs");

const file = JSON.parse(readFileSync(0, "utf8")).tool_input.file_path;

if (file.endsWith(".json") && existsSync(file)) {
  try {
    writeFileSync(file, `${JSON.stringify(JSON.parse(readFileSync(file, "utf8")), null, 2)}\n`);
  } catch (error) {
    console.error(`${file} is not valid JSON: ${error.message}`);
    process.exit(2);
  }
}
