import { sourceCodeOf } from "./source-code.js";

const FUNCTION_WORDS = "function\\*?|def|defp|defmacro|fn|func|fun|sub|proc|procedure|alias|macro_rules!";
const TYPE_WORDS =
  "class|struct|enum|interface|trait|type|module|defmodule|namespace|record|object|protocol|message|model";
const VALUE_WORDS = "const|let|var|val|static|define|table|view|index|exists|column";
const MAX_DEFINITION_LINES = 30;

export const escapeRegExp = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

export const wordOf = (name: string): string => name.replace(/\(\)$/, "");

/** Unlike `total`, such a name does not turn up in a file by chance. */
export const isDistinctive = (word: string): boolean => /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|[_-]\w|\w_/u.test(word);

function whole(word: string): string {
  const part = String.raw`[\p{L}\p{N}_]`;
  // Dashes join the parts of a dashed name, but those that open a flag belong to no other word.
  return word.includes("-")
    ? `(?<!${part}-{0,2})${escapeRegExp(word)}(?!${part}|-)`
    : `(?<!${part})${escapeRegExp(word)}(?!${part})`;
}

function functionForms(name: string): string[] {
  return [
    String.raw`\b(?:${FUNCTION_WORDS}) +(?:\([^)\n]*\) *|\w+[.:]|[*&:])?${name}`,
    String.raw`${name} *(?::[^=\n]{1,80})?[=:] *(?:async\b|function\b|lambda\b|func\b|->|use[A-Z]\w*\(|(?:<[^>\n]*>)?\([^)]{0,400}\)[^=\n]{0,80}=>|\w+ *=>)`,
    String.raw`^(?:export +)?(?:(?:const|let|var) +|(?:module\.)?exports\.)?${name} *(?::[^=\n]{1,80})?=(?!=)`,
    // A method, or a function of the C family: types and modifiers, the name, its parameters and a body.
    String.raw`^[ \t]*(?!(?:return|if|else|while|for|switch|match|await|new|throw|yield)\b)(?:[\w<>[\],.*&:?]+ +){0,8}[*&#]?(?:\w+::)?${name} *(?:<[^>\n]*>)?\([^(){};]{0,400}(?:\{[^{}]{0,400}\}[^(){};]{0,400}){0,2}\)(?:[^;=(){\n]{0,100}\s*\{| *=>)`,
  ];
}

function valueForms(name: string): string[] {
  return [
    String.raw`\b(?:${TYPE_WORDS}|${VALUE_WORDS}|TABLE|VIEW|INDEX|EXISTS|COLUMN) +(?:mut +)?${name}`,
    String.raw`^[ \t]*(?:- +|(?:[\w<>[\],.?]+ +){0,5})(?:self\.|this\.|[@$])?["']?${name}["']?\?? *(?::(?!:)|=(?![=>]))`,
  ];
}

function lineMatching(path: string, text: string, name: string, extra: string[] = []): string | undefined {
  const word = wordOf(name);
  if (!text.includes(word)) return undefined;
  const { code, bare } = sourceCodeOf(path, text);
  const isCall = word !== name;
  const source = isCall ? bare : code;
  const forms = [...functionForms(whole(word)), ...(isCall ? [] : valueForms(whole(word))), ...extra];
  const at = source.search(new RegExp(forms.join("|"), "mu"));
  return at < 0 ? undefined : source.slice(source.lastIndexOf("\n", at) + 1);
}

/** Whether a file declares `name`; as a function, when that is written `name()`. */
export const defines = (path: string, text: string, name: string): boolean =>
  lineMatching(path, text, name) !== undefined;

/** Whether a file's code has `name`: not in a comment, not within a longer name, and `name()` not as a mere variable. */
export function hasName(path: string, text: string, name: string): boolean {
  const word = wordOf(name);
  if (!text.includes(word)) return false;
  const { code, bare } = sourceCodeOf(path, text);
  const exactly = whole(word);
  if (isDistinctive(word) && word === name) return new RegExp(exactly, "u").test(code);
  // A function may be passed on without a call, but a field that is only read is something else.
  if (isDistinctive(word))
    return (
      new RegExp(String.raw`(?<!\w\??\.)${exactly}|${exactly}[?!]? *(?:[(<{]|=(?!=)|do\b|$)`, "mu").test(bare) ||
      defines(path, text, name)
    );
  const imported = String.raw`^[ \t]*(?:import|from|use|export *\{)[^\n"']{0,400}${exactly}`;
  const used = word === name ? String.raw`(?<=\.)${exactly}` : String.raw`${exactly}!?(?:<[^>\n]*>)?\(`;
  return lineMatching(path, text, name, [imported, used]) !== undefined;
}

/** The line that declares `name`, and the block below it. */
export function definitionOf(path: string, text: string, name: string): string | undefined {
  const lines = lineMatching(path, text, name)?.split("\n", MAX_DEFINITION_LINES);
  if (!lines) return undefined;
  const depth = (line = ""): number => line.search(/[^\s{)]/);
  const end = lines.findIndex((line, at) => at > 0 && depth(line) >= 0 && depth(line) <= depth(lines[0]));
  return lines.slice(0, end < 0 ? undefined : end).join("\n");
}
