// The commonly used part of Bun's `$`, on bash.

import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { endsInSingleQuotes, shellWord } from "../../../formats/shell/quoting.ts";
import { asFields, asText } from "../../../formats/values.ts";

const buffer = async (stream: Readable): Promise<Buffer> => Buffer.concat(await stream.toArray());

interface Settings {
  bash(): string;
  cwd: string;
  env?: NodeJS.ProcessEnv;
  throws: boolean;
  quiet?: boolean;
}

class Output {
  constructor(
    readonly stdout: Buffer,
    readonly stderr: Buffer,
    readonly exitCode: number,
  ) {}
  text = (encoding?: BufferEncoding): string => this.stdout.toString(encoding);
  json = (): unknown => JSON.parse(this.text());
  bytes = (): Uint8Array => new Uint8Array(this.stdout);
  arrayBuffer = (): ArrayBufferLike => this.bytes().buffer;
  blob = (): Blob => new Blob([this.text()]);
}

/** Values reach bash as its parameters, and never as text of the script. */
function compose(
  strings: readonly string[],
  values: unknown[],
): { script: string; parameters: string[]; input?: Uint8Array | Response | Blob } {
  const parameters: string[] = [];
  // This form is one word both inside and outside double quotes.
  const words = (value: unknown): string => {
    if (Array.isArray(value)) return value.map(words).join(" ");
    return asText(asFields(value).raw) ?? `\${1+"\${${parameters.push(String(value))}}"}`;
  };
  let script = "";
  let input: ReturnType<typeof compose>["input"];
  strings.forEach((text, index) => {
    script += text;
    if (index >= values.length) return;
    const value = values[index];
    const isData =
      value instanceof Uint8Array || value instanceof Response || value instanceof Blob;
    const quote = endsInSingleQuotes(script) ? "'" : "";
    if (isData && /<\s*$/.test(script)) {
      script = script.replace(/<\s*$/, "<&3");
      input = value;
    } else script += quote + words(value) + quote;
  });
  return { script: input ? `exec 3<&0 </dev/null; ${script}` : script, parameters, input };
}

/** Like Bun's, it starts when it is first awaited. */
class Command {
  private started?: Promise<Output>;
  constructor(
    private readonly line: ReturnType<typeof compose>,
    private readonly settings: Settings,
  ) {}

  private set(change: Partial<Settings>): this {
    Object.assign(this.settings, change);
    return this;
  }

  private async execute(): Promise<Output> {
    const { bash, cwd, env, throws, quiet } = this.settings;
    const { script, parameters, input: given } = this.line;
    const input = given && "arrayBuffer" in given ? Buffer.from(await given.arrayBuffer()) : given;
    const child = spawn(bash(), ["-c", script, "$", ...parameters], {
      cwd,
      env,
      windowsHide: true,
    });
    child.stdin.on("error", () => {}).end(input);
    const status = new Promise<number>((resolve, reject) =>
      child.on("error", reject).on("close", (code) => resolve(code ?? 1)),
    );
    const output = new Output(
      ...(await Promise.all([buffer(child.stdout), buffer(child.stderr), status])),
    );
    if (!quiet) process.stderr.write(Buffer.concat([output.stdout, output.stderr]));
    if (throws && output.exitCode !== 0)
      throw Object.assign(new Error(`Failed with exit code ${output.exitCode}`), output, {
        name: "ShellError",
      });
    return output;
  }

  private run(): Promise<Output> {
    this.started ??= this.execute();
    return this.started;
  }

  cwd = (cwd: string): this => this.set({ cwd });
  env = (env?: NodeJS.ProcessEnv): this =>
    this.set({ env: env && { PATH: process.env.PATH, ...env } });
  quiet = (quiet = true): this => this.set({ quiet });
  nothrow = (): this => this.set({ throws: false });
  throws = (throws: boolean): this => this.set({ throws });
  text = async (encoding?: BufferEncoding): Promise<string> =>
    (await this.quiet().run()).text(encoding);
  json = async (): Promise<unknown> => (await this.quiet().run()).json();
  bytes = async (): Promise<Uint8Array> => (await this.quiet().run()).bytes();
  arrayBuffer = async (): Promise<ArrayBufferLike> => (await this.quiet().run()).arrayBuffer();
  blob = async (): Promise<Blob> => (await this.quiet().run()).blob();
  async *lines(): AsyncIterable<string> {
    yield* (await this.text()).split("\n");
  }
  // biome-ignore lint/suspicious/noThenProperty: plugins await the command itself
  then: Promise<Output>["then"] = (fulfilled, rejected) => this.run().then(fulfilled, rejected);
  catch: Promise<Output>["catch"] = (rejected) => this.run().catch(rejected);
  finally: Promise<Output>["finally"] = (done) => this.run().finally(done);
}

export function makeShell(directory: string, bash: Settings["bash"]): object {
  const settings: Settings = { bash, cwd: directory, throws: true };
  const set = (change: Partial<Settings>): object => Object.assign(settings, change) && shell;
  const shell: object = Object.assign(
    (strings: TemplateStringsArray, ...values: unknown[]) =>
      new Command(compose(strings.raw, values), { ...settings }),
    {
      escape: shellWord,
      cwd: (cwd = directory) => set({ cwd }),
      env: (env?: NodeJS.ProcessEnv) => set({ env }),
      nothrow: () => set({ throws: false }),
      throws: (throws: boolean) => set({ throws }),
    },
  );
  return shell;
}
