import { sourceCodeOf } from "./source-code.js";

const FUNCTION_WORDS = "function\\*?|def|defp|defmacro|fn|func|fun|sub|proc|procedure|alias|macro_rules!";
const TYPE_WORDS =
  "class|struct|enum|interface|trait|type|module|defmodule|namespace|record|object|protocol|message|model";
const VALUE_WORDS = "const|let|var|val|static|define|table|view|index|exists|column";
export const MAX_DEFINITION_LINES = 30;

export const escapeRegExp = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

export const wordOf = (name: string): string => name.replace(/\(\)$/, "");

/** Unlike `total`, a distinctive name does not turn up in a file by chance. */
export const isDistinctive = (word: string): boolean => /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|[_-]\w|\w_/u.test(word);

/** This placeholder stands for the name that is sought, so that each pattern is compiled only once. */
export const NAME = "SoughtByMemento";
const ENDS_IN_WORD = /[\p{L}\p{N}_]$/u;
const STARTS_IN_WORD = /^[\p{L}\p{N}_]/u;

/** `NAME` replaces each whole `word`. Dashes join the parts of a dashed name, unless they open a flag. */
function marked(code: string, word: string): string {
  const isDashed = word.includes("-");
  return code.replaceAll(word, (_, at: number) => {
    const [before, after] = [code.slice(Math.max(0, at - 4), at), code.slice(at + word.length, at + word.length + 2)];
    const isPart =
      ENDS_IN_WORD.test(isDashed ? before.replace(/-+$/, "") : before) ||
      STARTS_IN_WORD.test(after) ||
      (isDashed && after.startsWith("-"));
    return isPart ? word : NAME;
  });
}

const FUNCTION_FORMS = [
  String.raw`\b(?:${FUNCTION_WORDS}) +(?:\([^)\n]*\) *|\w+[.:]|[*&:])?${NAME}`,
  String.raw`${NAME} *(?::[^=\n]{1,80})?[=:] *(?:async\b|function\b|lambda\b|func\b|->|use[A-Z]\w*\(|(?:<[^>\n]*>)?\([^)]{0,400}\)[^=\n]{0,80}=>|\w+ *=>)`,
  String.raw`^(?:export +)?(?:(?:const|let|var) +|(?:module\.)?exports\.)?${NAME} *(?::[^=\n]{1,80})?=(?!=)`,
  // This matches a method or a C-family function: types and modifiers, the name, its parameters and a body.
  String.raw`^[ \t]*(?!(?:return|if|else|while|for|switch|match|await|new|throw|yield)\b)(?:[\w<>[\],.*&:?]+ +){0,8}[*&#]?(?:\w+::)?${NAME} *(?:<[^>\n]*>)?\([^(){};]{0,400}(?:\{[^{}]{0,400}\}[^(){};]{0,400}){0,2}\)(?:[^;=(){\n]{0,100}\s*\{| *=>)`,
];

const VALUE_FORMS = [
  String.raw`\b(?:${TYPE_WORDS}|${VALUE_WORDS}|TABLE|VIEW|INDEX|EXISTS|COLUMN) +(?:mut +)?${NAME}`,
  String.raw`^[ \t]*(?:- +|(?:[\w<>[\],.?]+ +){0,5})(?:self\.|this\.|[@$])?["']?${NAME}["']?\?? *(?::(?!:)|=(?![=>]))`,
];

const anyOf = (...forms: string[]): RegExp => new RegExp(forms.join("|"), "m");
const FUNCTION = anyOf(...FUNCTION_FORMS);
const FUNCTION_OR_VALUE = anyOf(...FUNCTION_FORMS, ...VALUE_FORMS);
const IMPORTED = String.raw`^[ \t]*(?:import|from|use|export *\{)[^\n"']{0,400}${NAME}`;
const MEMBER = anyOf(IMPORTED, String.raw`\.${NAME}`);
const CALLED = anyOf(IMPORTED, String.raw`${NAME}!?(?:<[^>\n]*>)?\(`);
/** A function may be passed on without a call, but a field that is only read is something else. */
const CALLED_OR_PASSED = anyOf(String.raw`(?<!\w\??\.)${NAME}`, String.raw`${NAME}[?!]? *(?:[(<{]|=(?!=)|do\b|$)`);

/** The search for a function skips quoted text, since a function is never in quotes. */
export function markedSource(path: string, text: string, name: string): string {
  const word = wordOf(name);
  if (!text.includes(word)) return "";
  const { code, bare } = sourceCodeOf(path, text);
  return marked(word === name ? code : bare, word);
}

const declarationOf = (name: string): RegExp => (wordOf(name) === name ? FUNCTION_OR_VALUE : FUNCTION);

/** A name that is written `name()` must be declared as a function. */
export const defines = (path: string, text: string, name: string): boolean =>
  declarationOf(name).test(markedSource(path, text, name));

/** A name does not count in a comment or within a longer name, and `name()` does not count as a mere variable. */
export function hasName(path: string, text: string, name: string): boolean {
  const source = markedSource(path, text, name);
  if (!source.includes(NAME)) return false;
  const isCall = wordOf(name) !== name;
  if (isDistinctive(name) && !isCall) return true;
  const use = isDistinctive(name) ? CALLED_OR_PASSED : isCall ? CALLED : MEMBER;
  return use.test(source) || declarationOf(name).test(source);
}

/** A definition is the line that declares `name` and the block below it. */
export function definitionOf(path: string, text: string, name: string): string | undefined {
  const source = markedSource(path, text, name);
  const start = source.search(declarationOf(name));
  if (start < 0) return undefined;
  const lines = source.slice(source.lastIndexOf("\n", start) + 1).split("\n", MAX_DEFINITION_LINES);
  const depth = (line = ""): number => line.search(/[^\s{)]/);
  const end = lines.findIndex((line, at) => at > 0 && depth(line) >= 0 && depth(line) <= depth(lines[0]));
  return lines
    .slice(0, end < 0 ? undefined : end)
    .join("\n")
    .replaceAll(NAME, () => wordOf(name));
}
