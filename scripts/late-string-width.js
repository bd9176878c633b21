// yargs imports string-width, whose Unicode tables take longer to set up than a conversion does.
// This esbuild plugin loads it when a text other than plain ASCII is first measured.
import { relative } from "node:path";

const NAMESPACE = "late";

export const lateStringWidth = {
  name: "late-string-width",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^string-width$/, namespace: "file" }, ({ resolveDir }) => ({
      path: relative(".", resolveDir),
      namespace: NAMESPACE,
    }));
    onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
      resolveDir: path,
      contents: `export default (text, options) =>
        typeof text === "string" && /^[ -~]*$/.test(text)
          ? text.length
          : require("string-width").default(text, options);`,
    }));
  },
};
