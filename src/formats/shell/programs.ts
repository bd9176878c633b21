// The programs that a shell command starts.

import type { Token } from "./lexer.ts";
import { lex, wordValue } from "./lexer.ts";

/** A program or a script, and the words after it. */
export interface Invocation {
  program: string;
  words: string[];
}

/** Words that come before the program that does the work. */
const LEAD =
  /^(-.*|\w+=.*|if|then|else|elif|fi|do|done|while|[!{}]|[\d.]+[sm]?|exec|env|sudo|time|nohup|timeout|xargs|command|run|npx|bunx|dlx|uvx?|poetry|source|\.|(.*\/)?((ba|z|da)?sh|node|bun|deno|tsx|ts-node|python[\d.]*|ruby|perl|php|pwsh))$/s;
/** After these comes code, not a script. */
const INLINE = /^-(\w?[cep]|-eval)$/;

function invocationOf(given: string[], depth: number): Invocation[] {
  const words = given[0] === "go" && given[1] === "run" ? given.slice(1) : given;
  const start = words.findIndex((word) => !LEAD.test(word));
  const [program, ...rest] = start < 0 ? [] : words.slice(start);
  if (!program) return [];
  if (!INLINE.test(words[start - 1] ?? "") || !/[\s(]/.test(program))
    return [{ program, words: rest }];
  const isShell = words.slice(0, start).some((word) => word.endsWith("sh"));
  return isShell && depth < 3 ? invocationsIn(lex(program).tokens, depth + 1) : [];
}

function invocationsIn(tokens: Token[], depth: number): Invocation[] {
  const commands: Token[][] = [[]];
  for (const [index, token] of tokens.entries()) {
    if (token.kind === "operator") commands.push([]);
    else if (token.kind === "word" && tokens[index - 1]?.kind !== "redirection")
      commands.at(-1)?.push(token);
  }
  return commands.flatMap((words) => [
    ...invocationOf(words.map(wordValue), depth),
    ...words.flatMap(({ parts }) =>
      parts.flatMap((part) => invocationsIn(part.tokens ?? [], depth)),
    ),
  ]);
}

/** In the order in which they stand, looking through interpreters, runners and `sh -c`. */
export const invocations = (command: string): Invocation[] => invocationsIn(lex(command).tokens, 0);
