import { type Document, Lexer, parseDocument, type SchemaOptions } from "yaml";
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

/** Parses within the stated limits. Syntax errors are left in the document's `errors`. */
export function parseYamlDocument(source: string, schema: SchemaOptions["schema"] = "core"): Document.Parsed {
  if (source.length > LIMITS.yamlBytes) throw tooLarge("The YAML", LIMITS.yamlBytes, "Shorten it.");
  if (nestsTooDeeply(source)) {
    throw new MementoError("too-large", `The YAML nests deeper than ${LIMITS.yamlDepth} levels`, "Flatten it.");
  }
  return parseDocument(source, { schema, logLevel: "silent", prettyErrors: false });
}

/** Throws on a syntax error or too many aliases. */
export function yamlValue(document: Document.Parsed): unknown {
  const [error] = document.errors;
  if (error) throw error;
  return document.toJS({ maxAliasCount: LIMITS.yamlAliases });
}
