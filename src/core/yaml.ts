import {
  type Document,
  isCollection,
  isScalar,
  Lexer,
  parseDocument,
  type SchemaOptions,
  visit,
  YAMLParseError,
} from "yaml";
import { MementoError } from "./errors.js";
import { LIMITS, tooLarge } from "./limits.js";

/** The parser recurses and slows down on deep input, so depth is measured on its tokens first. */
function nestsTooDeeply(source: string): boolean {
  let flowDepth = 0;
  let blockDepth = 0;
  let atLineStart = true;
  const indents: number[] = [];
  for (const token of new Lexer().lex(source)) {
    if (atLineStart && token.trim() === "" && !token.includes("\n")) {
      while ((indents.at(-1) ?? -1) >= token.length) indents.pop();
      indents.push(token.length);
    }
    atLineStart = token.endsWith("\n");
    if (atLineStart) blockDepth = 0;
    else if (token === "[" || token === "{") flowDepth++;
    else if (token === "]" || token === "}") flowDepth--;
    else if (token === "-" || token === "?" || (token === ":" && flowDepth === 0)) blockDepth++;
    if (flowDepth + blockDepth + indents.length > LIMITS.yamlDepth) return true;
  }
  return false;
}

/** The parser's own check compares each key with all those before it. */
function reportRepeatedKeys(document: Document.Parsed): void {
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        const [start = 0] = key.range ?? [];
        if (seen.has(key.value))
          document.errors.push(new YAMLParseError([start, start + 1], "DUPLICATE_KEY", "Map keys must be unique"));
        seen.add(key.value);
      }
    },
  });
}

/** An alias may cost a pass over the whole document, so a large document may have only a few. */
const MOST_ALIASED_BYTES = 4 * LIMITS.yamlBytes;

/** The parser limits only the uses of each single anchor, and lets a value contain itself. */
function aliasProblem(document: Document.Parsed): string | undefined {
  let [aliases, anchors, isCircular] = [0, 0, false];
  visit(document, {
    Value(_, { anchor }) {
      if (anchor) anchors++;
    },
    Alias(_, { source }, parents) {
      aliases++;
      isCircular ||= parents.some((parent) => isCollection(parent) && parent.anchor === source);
    },
  });
  if (isCircular) return "The YAML has an alias inside its own anchor";
  const isTooMany = Math.max(aliases, anchors) > LIMITS.yamlAliases || aliases * document.range[2] > MOST_ALIASED_BYTES;
  return isTooMany ? "The YAML has too many aliases or anchors" : undefined;
}

/** Parsing stays within the stated limits. Syntax errors are left in the document's `errors`. */
export function parseYamlDocument(source: string, schema: SchemaOptions["schema"] = "core"): Document.Parsed {
  if (source.length > LIMITS.yamlBytes) throw tooLarge("The YAML", LIMITS.yamlBytes, "Shorten it.");
  if (nestsTooDeeply(source)) {
    throw new MementoError("too-large", `The YAML nests deeper than ${LIMITS.yamlDepth} levels`, "Flatten it.");
  }
  const document = parseDocument(source, { schema, logLevel: "silent", prettyErrors: false, uniqueKeys: false });
  reportRepeatedKeys(document);
  return document;
}

/** A syntax error or too many aliases make this throw. */
export function yamlValue(document: Document.Parsed): unknown {
  const [error] = document.errors;
  if (error) throw error;
  const problem = aliasProblem(document);
  if (problem) throw new MementoError("too-large", problem, "Write the values out.");
  return document.toJS({ maxAliasCount: LIMITS.yamlAliases });
}
