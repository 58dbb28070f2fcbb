import { isAssignedSecret } from "./assigned-value.js";
import { fitsLabel, type Label, strengthOfPhrase } from "./labels.js";
import { lineBefore, matchesOf } from "./scan.js";
import { Shape, shapeOf } from "./shapes.js";
import type { Span } from "./span.js";
import { fullSpan, readValue, type Value } from "./values.js";

const MAX_STATEMENT = 320;
const QUOTE = String.raw`[brf@]?\\{0,3}["'\x60]`;
/** Conversions and closures may wrap the value, as in `unwrap_or_else(|_| String::from("x"))`. */
const WRAPPERS = String.raw`(?:[\s({]|\|\w?\||\(\) ?[-=]>|(?:\w{1,12}(?:::|\.))?(?:from|new|of|some|str|string|secret\w{0,6}|\[\]byte)\(){0,12}`;
const OPERATOR = String.raw`(?:\|\||\?\?|\/\/)=?|\?:| or |\b(?:unwrap_or|or_?else|get_?or|if_?(?:blank|empty))\w{0,10}|\) ?\{`;
const KEYWORD = `(?:default|fallback)(?:_?val(?:ue)?|s?To)?["']?`;
const FALLBACK = new RegExp(
  String.raw`(?:${OPERATOR}|${KEYWORD}(?: {0,40}(?:=>|[:=]))?|( else |\s:\s))${WRAPPERS}(?=${QUOTE})|${KEYWORD}(?:: | ?= ?)(?=\w)`,
  "gi",
);
/** The pattern matches a shell's `${NAME:-x}` and `${NAME-x}`, and Spring's `${name:x}`. */
const EXPANSION = /\$\{(?:([\w.-]{1,60}):[-=]?|(\w{1,60})[-=])(?![?+\d:]+\}|[?+])["']?([^\s"'{}]{1,256})(?=["']?\})/g;
/** The lookup is followed by a test of its result, as Go spells a default. */
const IF_UNSET = /^["'][)\]];?\s{1,40}(?:if|unless)\b[^\n\v]{1,60}?[{:)]\s{1,40}(?:[\w$.]{1,40} = |return )(?=["'])/;
const CONTINUATION = /^\s*(?:\|\||\?\?|[?:.]|or )/;

/** A literal may stand in when a secret is not set, as in `env.SECRET || "x"` or `default = "x"`. */
export function* findDefaultSecrets(text: string, labels: Label[]): Iterable<Span> {
  for (const label of labels) {
    const ahead = text.slice(label.end, label.end + MAX_STATEMENT);
    if (!/["'`]|default/i.test(ahead)) continue;
    const test = IF_UNSET.exec(ahead)?.[0];
    const assigned = test && readValue(text, label.end + test.length);
    if (assigned && !/\s/.test(assigned.text) && isDefault(label, assigned)) yield assigned.span;

    const before = text.slice(Math.max(0, label.start - 80), label.start);
    const statement = statementAfter(before, ahead);
    for (const { 0: operator, 1: branch, index } of matchesOf(statement, FALLBACK)) {
      const between = statement.slice(0, index);
      if (!isAboutLabel(before, between, operator)) continue;
      const value = readValue(text, label.end + index + operator.length);
      // A branch or a block may hold any text, so there the value has to look the part.
      const isLoose =
        branch !== undefined ||
        !/[=:(.[]/.test(before.slice(-40) + between + operator) ||
        (/^(?:\)|\/\/| or )/.test(operator) && !/^[\w.]*["'\])]*\s*$/.test(between));
      if (isLoose ? fitsLabel(label.strength, value.text, "direct") : isDefault(label, value))
        yield fullSpan(text, value);
    }
  }
  if (!text.includes("${")) return;
  for (const { 0: whole, 1: long, 2: short = "", 3: literal = "", index } of matchesOf(text, EXPANSION)) {
    const name = long ?? short;
    const strength = strengthOfPhrase(name);
    const span = [index + whole.length - literal.length, index + whole.length] as const;
    if (strength && isDefault({ name, strength }, { text: literal, span, quoted: true })) yield span;
  }
}

function isDefault({ name, strength }: Pick<Label, "name" | "strength">, value: Value): boolean {
  const shape = shapeOf(value.text);
  if (shape === Shape.none || /^[([<]|^not? |^(?:unknown|missing)$/i.test(value.text)) return false;
  if (fitsLabel(strength, value.text, "direct")) return true;
  if (!value.quoted && /[A-Z_]/.test(value.text)) return false;
  const ownName = name.slice(name.lastIndexOf(".") + 1);
  const assigned = { before: "", name: ownName, separator: "=", value: { ...value, quoted: true }, after: "" };
  return isAssignedSecret({ ...assigned, strength: /^secret$/i.test(ownName) ? "password" : strength });
}

const indentOf = (line: string): number => line.search(/\S|$/);

/** The statement is the rest of the label's line, with the lines that continue it or that describe the same setting. */
function statementAfter(before: string, ahead: string): string {
  const opening = lineBefore(before, before.length, before.length);
  const [first = "", ...others] = ahead.split(/[\n\v]/);
  // In `name: password`, the setting's other properties are that line's siblings.
  const hasSiblings = /^[\s-]*["']?(?:name|env|key)["']? ?[:=] ?["']?$/i.test(opening);
  const depth = indentOf(opening.replace(/^(\s*)- /, hasSiblings ? "$1  " : "$&"));
  let length = first.length;
  for (const line of others) {
    const isInside = hasSiblings ? indentOf(line) >= depth && !/^\s*- /.test(line) : indentOf(line) > depth;
    if (!isInside && !CONTINUATION.test(line)) break;
    length += 1 + line.length;
  }
  return ahead.slice(0, length).split(/;|&&/, 1)[0] ?? "";
}

/** The fallback must be the label's own, and not that of a later argument, property or statement. */
function isAboutLabel(before: string, between: string, operator: string): boolean {
  if (/^[\s)\]"']*(?:[=!]=|[<>] )/.test(between) && !/else|:/.test(operator)) return false;
  const code = between.replace(/^["'`]/, "").replace(/"[^"\n]*"|'[^'\n]*'/g, "");
  const isKeyword = /^(?:default|fallback)/i.test(operator);
  if (isKeyword && /(?:\(\s*|(?:name|env|key)["']? ?[:=] ?)["'][\w-]*$/i.test(before))
    return !/[)}]\s*[,\n]/.test(code);
  if (!isKeyword && /[{:]\s*[\n\v]/.test(code)) return false;
  let depth = 0;
  for (const character of code) {
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character)) depth--;
    else if (character === "," && depth <= 0) return false;
  }
  // A keyword on a later line belongs to the label only one level down.
  return !isKeyword || (code.match(/[{:]\s*[\n\v]/g)?.length ?? 0) <= 1;
}
