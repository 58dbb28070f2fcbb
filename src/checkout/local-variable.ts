import { markedSource, NAME, wordOf } from "./identifiers.js";

const CONTROL = "if|else|elif|for|foreach|while|switch|match|when|catch|try|do|with|using|lock|return|synchronized";
const FUNCTION_HEAD = new RegExp(
  String.raw`\b(?:function|def|defp|fn|func|fun|sub)\b|=>\s*\{\s*$|^\s*(?!(?:${CONTROL})\b)(?:[\w<>[\],.*&:?]+ +){0,8}[*&#]?\w+ *(?:<[^>]*>)?\([^;]*(?:\{|\))\s*$`,
);
const TYPE_HEAD = /^\s*(?:\w+ +){0,4}(?:class|struct|enum|interface|trait|impl|module|object|record) /;
const DECLARATION = new RegExp(
  [
    String.raw`\b(?:const|let|var|val|local|my) +(?:mut +)?(?:[[({][^=]{0,200})?\$?${NAME}`,
    String.raw`${NAME}(?:, *\w+)* *:=`,
    String.raw`\bfor(?:each)? *\(?(?:\w+, *)?${NAME}(?:, *\w+)* +(?:in|of)\b`,
    // A line that ends in a comma passes an argument by name.
    String.raw`^\s*(?:[\w<>[\],.?*&]+ +){0,3}\$?${NAME}(?:, *\w+)* *(?::[^=]{1,80})?=(?![=>])(?!.*,\s*$)`,
  ].join("|"),
);
/** A member, a key or a quoted name can be seen from outside the function. */
const ESCAPES = new RegExp(
  String.raw`(?:(?<!\.)\.|->|[@"'])${NAME}|^\s*${NAME}:(?![^=]*=)|\b(?:global|export) +${NAME}`,
);

const depthOf = (line: string): number => line.search(/[^\s{)]/);

function isInFunction(lines: string[], at: number): boolean {
  let depth = depthOf(lines[at] ?? "");
  for (let above = at - 1; above >= 0 && depth > 0; above--) {
    const line = lines[above] ?? "";
    // The line that closes a long list of parameters belongs to the head above it.
    if (depthOf(line) < 0 || depthOf(line) >= depth || /^\s*\)/.test(line)) continue;
    if (TYPE_HEAD.test(line)) return false;
    if (FUNCTION_HEAD.test(line.slice(0, 400))) return true;
    depth = depthOf(line);
  }
  return false;
}

/** A local variable is declared inside a function, and nothing outside one names it. */
export function isLocalVariable(path: string, text: string, name: string): boolean {
  // A name in capitals is a constant or comes from the environment.
  if (wordOf(name) !== name || name === name.toUpperCase()) return false;
  const lines = markedSource(path, text, name).split("\n");
  const uses = lines.flatMap((line, at) => (line.includes(NAME) ? { line: line.slice(0, 400), at } : []));
  return (
    uses.some(({ line }) => DECLARATION.test(line)) &&
    uses.every(({ line, at }) => !ESCAPES.test(line) && !line.includes(`${NAME}(`) && isInFunction(lines, at))
  );
}
