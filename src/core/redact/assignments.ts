import { isAssignedSecret } from "./assigned-value.js";
import { NAME_STEM, strengthOf } from "./names.js";
import { matchesOf } from "./scan.js";
import type { Span } from "./span.js";
import { fullSpan, readValue } from "./values.js";

const NAME_END = String.raw`(?:${NAME_STEM.source})[\w.-]{0,40}`;
const SEPARATORS = [
  // This matches `password: string = "x"`.
  ": ?&?(?:string|str) ?= ?",
  // Kubernetes and similar tools write a `name`, then a `value`.
  String.raw`[\\"']{0,4},?\s{1,40}[\\"']{0,4}value[\\"']{0,4} ?[:=] ?`,
  // This matches a YAML block scalar.
  String.raw`: [|>][-+]?\r?[\n\v] {1,40}`,
  // A formatter may move a string to the next line.
  String.raw`["'\]]{0,2} ?[:=]\r?\n[ \t]{1,40}(?=["'][^\n"']{1,256}["'](?! ?:))`,
  // This matches `NAME=x`, `"name": x`, `env["NAME"] = x`, `**Name:** x` and `${NAME:-x}`.
  String.raw`[\\"'\x60\]*]{0,5}[ \t]{0,40}(?:=>|[:?]=|:-|===?(?= ["'])|:\*\*|=(?![=~])|:(?![:?]))[ \t]{0,40}`,
  // This matches `<password>x</password>`.
  String.raw`>(?=[^<>\s]{1,256}<\/)`,
  // This matches `define("NAME", "x")`.
  String.raw`["'](?<=\(\s{0,40}["'][\w.-]{1,60}["']),\s{0,40}(?=[bru]?["'])`,
];
const ASSIGNMENT = new RegExp(`(${NAME_END})(${SEPARATORS.join("|")})`, "gi");
const NAME_CHARACTER = /[\w.-]/;
const MAX_NAME_START = 60;

/** Credentials are assigned to names in shell and `.env` files, YAML, JSON, XML, query strings and code. */
export function* findAssignedSecrets(text: string): Iterable<Span> {
  if (!NAME_STEM.test(text) || !/[=:>(]/.test(text)) return;
  let redactedUpTo = 0;
  for (const { 0: match, 1: nameEnd = "", 2: separator = "", index } of matchesOf(text, ASSIGNMENT)) {
    if (index < redactedUpTo) continue;
    let start = index;
    while (index - start < MAX_NAME_START && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    const name = text.slice(start, index) + nameEnd;
    const strength = strengthOf(name);
    if (!strength) continue;
    const value = readValue(text, index + match.length);
    const before = text.slice(Math.max(0, start - 40), start);
    const after = text.slice(value.span[1], value.span[1] + 8);
    if (!isAssignedSecret({ before, name, strength, separator, value, after })) continue;
    const span = fullSpan(text, value);
    redactedUpTo = span[1];
    yield span;
  }
}
