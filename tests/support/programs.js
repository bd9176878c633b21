// Random JavaScript. It draws on a few names, so that they shadow and refer to each other, as keys
// and as variables.
import * as fc from "fast-check";

const pick = (...values) => fc.constantFrom(...values);
/** A template whose holes are arbitraries. */
const js = (texts, ...holes) =>
  fc.tuple(...holes).map((parts) => String.raw({ raw: texts }, ...parts));
const few = (item, separator, maxLength = 3) =>
  fc.array(item, { maxLength }).map((parts) => parts.join(separator));

export const tools = ["bash", "read", "edit", "other"];
const name = pick("a", "b", "tool", "command", "args", "hooks", "client");
const text = pick('"bash"', '"read"', "`edit`", '"session.idle"', '""');
const subject = pick(
  "input.tool",
  "input?.tool",
  'input["tool"]',
  "String(input.tool)",
  "input.tool.toLowerCase()",
  "tool",
  "a",
);
const pattern = fc.oneof(
  name,
  name,
  js`{ ${name} }`,
  js`{ ${name}: ${name} = 1 }`,
  js`[${name}, ...${name}]`,
);

const { expression, statement, block } = fc.letrec((tie) => {
  const [e, s, b] = [tie("expression"), tie("statement"), tie("block")];
  const shallow = { maxDepth: 3, depthIdentifier: "code" };
  const comparison = fc.oneof(
    js`${subject} ${pick("===", "!==", "==")} ${text}`,
    js`[${few(text, ", ")}].includes(${subject})`,
  );
  const property = fc.oneof(
    name,
    js`${name}: ${e}`,
    js`[${e}]: ${e}`,
    js`...${e}`,
    js`${name}() ${b}`,
    js`get ${name}() ${b}`,
  );
  return {
    expression: fc.oneof(
      shallow,
      fc.oneof(
        name,
        text,
        subject,
        comparison,
        pick("input", "output.args", "null", "hit()", "/a/", "1n"),
      ),
      comparison,
      js`(${e}).${name}`,
      js`(${e})?.[${e}]`,
      js`${fc.oneof(name, pick("String", "Object.freeze", "define", "hit"))}(${few(e, ", ")})`,
      js`(${e} ${pick("&&", "||", "??", "+", "===", ",", "in")} ${e})`,
      js`(${pick("!", "typeof ", "void ")}${e})`,
      js`(${e} ? ${e} : ${e})`,
      js`(${fc.oneof(name, js`${name}.${name}`, pick("input.tool"))} ${pick("=", "||=")} ${e})`,
      js`({ ${few(property, ", ")} })`,
      js`[${few(e, ", ")}]`,
      js`new Set(${e})`,
      js`((${pattern}) => ${fc.oneof(b, js`(${e})`)})`,
      // No statements here: V8 lets a `return` pass in a static block that it has not compiled yet.
      js`(class { ${name} = ${e}; static { (${e}); } })`,
    ),
    statement: fc.oneof(
      shallow,
      fc.oneof(pick("hit();", ";"), js`if (${comparison}) return;`),
      js`${pick("const", "let", "var")} ${pattern} = ${e};`,
      js`const ${name} = ${e};`,
      js`(${e});`,
      js`return ${e};`,
      js`if (${e}) ${b}`,
      js`if (${e}) ${b} else ${b}`,
      js`switch (${subject}) { ${few(js`case ${text}: ${b} ${pick("break;", "")}`, " ")} default: ${b} }`,
      js`try ${b} catch (${name}) ${b}`,
      js`try ${b} finally ${b}`,
      js`for (const ${name} of [${few(e, ", ")}]) ${b}`,
      js`function ${name}(${pattern}) ${b}`,
    ),
    block: js`{ ${few(s, "\n", 4)} }`,
  };
});

const declaration = fc.oneof(
  js`var ${name} = ${expression};`,
  js`var ${name} = function () ${block};`,
);
const selective = js`{ ${statement}\nif (${subject} !== ${text}) return;\n${statement}\nhit(); }`;
const callback = js`function (input, output) ${fc.oneof(block, selective)}`;

/** A guard as a script's last value, and as a plugin. */
export const guards = js`${few(declaration, "\n")}\n(${callback})`.map((script) => ({
  script,
  plugin: script.replace(
    /^\(function \(input, output\)[\s\S]*/m,
    'export const P = () => ({ "tool.execute.before": $& })',
  ),
}));

const hooks = fc.oneof(
  expression,
  js`({ ${pick('"tool.execute.before"', '"tool.execute.after"', "event", "tool", "[a]")}: ${fc.oneof(callback, expression)}, ...${expression} })`,
);
const exported = fc.oneof(
  js`export const P = async (${pattern}) => ${hooks};`,
  js`export default ${hooks};`,
  js`export default { id: "p", server: (${pattern}) => ${hooks}, setup(context) { context.tool.hook(${text}, ${callback}); ${block} } };`,
  js`var a = (${pattern}) => ${hooks}; export { a as P }; export * from "./guard.js";`,
  js`module.exports = { id: "p", server: ${fc.oneof(name, js`() => ${hooks}`)} };`,
);
export const plugins = js`${few(declaration, "\n", 4)}\n${exported}`;
