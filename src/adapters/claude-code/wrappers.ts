// The programs that run their arguments, as far as Claude Code's `if` sees through them.

interface Wrapper {
  /** Its options that take the next word as their value. */
  valued?: RegExp;
  /** How many words stand between the options and the command. */
  operands?: number;
  /** Its option whose value is a script. */
  script?: RegExp;
  /** It gives its arguments to a shell, as one text. */
  joins?: boolean;
  /** Its option with which it runs nothing. */
  inert?: RegExp;
}

const wrappers = new Map<string, Wrapper>(
  Object.entries({
    builtin: {},
    chrt: { operands: 1 },
    command: { inert: /^-[vV]$/ },
    doas: { valued: /^-[uCa]$/ },
    env: { valued: /^(-[uC]|--(unset|chdir))$/, script: /^(-S|--split-string)$/ },
    exec: { valued: /^-a$/ },
    flock: {
      valued: /^(-[wE]|--(wait|timeout|conflict-exit-code))$/,
      operands: 1,
      script: /^(-c|--command)$/,
    },
    ionice: { valued: /^(-[cnpPu]|--(class|classdata|pid|pgid|uid))$/ },
    ltrace: { valued: /^-[aAeFlnopsuwx]$/ },
    nice: { valued: /^-n$/ },
    nocorrect: {},
    noglob: {},
    nohup: {},
    nsenter: { valued: /^(-[tSG]|--(target|setuid|setgid))$/ },
    pkexec: { valued: /^--user$/ },
    "sandbox-exec": { valued: /^-[fnpD]$/ },
    script: { operands: 1, script: /^(-\w*c|--command)$/ },
    setsid: {},
    stdbuf: {},
    strace: { valued: /^(-[abeEIoOpPsSuX]|--(output|trace|attach|user|env))$/ },
    sudo: {
      valued:
        /^(-[ugChpDRTrtU]|--(user|group|close-from|host|prompt|chdir|chroot|command-timeout|role|type|other-user))$/,
    },
    taskset: { operands: 1 },
    time: {},
    timeout: { valued: /^(-[sk]|--(signal|kill-after))$/, operands: 1 },
    unshare: { valued: /^(-[SGRw]|--(setuid|setgid|root|wd|propagation|setgroups))$/ },
    watch: { valued: /^(-[nq]|--(interval|equexit))$/, joins: true },
    xargs: {
      valued:
        /^(-[InPLdEsa]|--(max-args|max-procs|max-chars|delimiter|arg-file|process-slot-var))$/,
    },
  }),
);

function afterOptions(
  { script, valued, operands = 0 }: Wrapper,
  args: string[],
): string[] | string {
  let left = operands;
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? "";
    if (script?.test(word)) return args[at + 1] ?? "";
    if (valued?.test(word)) at++;
    else if (!word.startsWith("-") && left-- === 0) return args.slice(at);
  }
  return [];
}

/**
 * What a command runs in turn: the words of another command, or a script. No words, unless it is a
 * wrapper.
 */
export function wrappedBy(program: string, args: string[]): string[] | string {
  const wrapper = wrappers.get(program.slice(program.lastIndexOf("/") + 1));
  if (!wrapper || wrapper.inert?.test(args[0] ?? "")) return [];
  const wrapped = afterOptions(wrapper, args);
  return wrapper.joins && Array.isArray(wrapped) && wrapped.length > 0
    ? wrapped.join(" ")
    : wrapped;
}
