import { fitsLabel, type Label, OTHER_SUBJECT } from "./labels.js";
import { isDescription } from "./prose.js";
import { lineBefore } from "./scan.js";
import { isId, Shape, shapeOf } from "./shapes.js";
import type { Span } from "./span.js";
import { fullSpan, readValue, type Value } from "./values.js";

const REST_OF_LINE = /([^\n\v]{0,160})[\n\v]/y;
/**
 * The pattern skips blank lines, code fences, underlines and lone tags, then a line's number, bullet, comment mark or
 * opening tags.
 */
const LEAD =
  /(?:[ \t>]{0,40}(?:(?:`{3}|~{3})\w{0,20}|[-=]{3,80}|(?:<\/?\w{1,12}[^<>\n]{0,80}>){1,4})?[ \r]{0,8}[\n\v]){0,4}[ \t]{0,80}(?:\d{1,6}[→\t] {0,40})?(?:(?:[-+*•>#:=│|→]|\/\/|=>|\d\.) {1,40}){0,2}(?:<\w{1,12}(?: [^<>\n]{0,80})?>){0,3}/y;
const ALONE = /^[\\"'`”’*_,;.)\]} \t|│]*(?:<\/.*|(?:#|\/\/|\().*)?(?:[\r\n\v]|$)/;
const DECORATION = /<[^<>]*>|\([^()]*\)|[\s"'`*_\]\\|│]/g;
const MAX_LIST = 20;

/** A value may stand on the line after its label, and more may follow it in a list. */
export function* findSecretsBelowLabels(text: string, labels: Label[]): Iterable<Span> {
  let redactedUpTo = 0;
  for (const label of labels) {
    REST_OF_LINE.lastIndex = label.end;
    const rest = label.start < redactedUpTo ? undefined : REST_OF_LINE.exec(text)?.[1];
    if (rest === undefined || OTHER_SUBJECT.test(rest.replace(/'[^']*'|"[^"]*"/g, ""))) continue;
    const before = lineBefore(text, label.start, 80);
    if (before.endsWith("</")) continue;
    let at = label.end + rest.length + 1;
    for (let items = 0; items < MAX_LIST; items++) {
      LEAD.lastIndex = at;
      const value = readValue(text, at + (LEAD.exec(text)?.[0].length ?? 0));
      const after = text.slice(value.span[1], value.span[1] + 80);
      const isIt = items === 0 ? isSecret(label, before, rest, value, after) : isListed(label, value, after);
      if (!isIt) break;
      const span = fullSpan(text, value);
      yield span;
      redactedUpTo = span[1];
      REST_OF_LINE.lastIndex = span[1];
      if (!REST_OF_LINE.test(text)) break;
      at = REST_OF_LINE.lastIndex;
    }
  }
}

const isListed = ({ strength }: Label, { text }: Value, after: string): boolean =>
  ALONE.test(after) && fitsLabel(strength, text, "near");

function isSecret(label: Label, before: string, rest: string, { text }: Value, after: string): boolean {
  const { name, strength, isForeign } = label;
  // The line holds a field of its own.
  if (/^["']?[:=](?:\s|$)|^["']? =/.test(after) || /^[A-Za-z_][\w.-]*=[^=]/.test(text)) return false;
  // The line is a row of a table.
  if (/,\w/.test(before + name + rest) && text.includes(",")) return false;
  const isAlone = ALONE.test(after) || (text.length >= 256 && /^\S{80}/.test(after));
  const ending = rest.replace(DECORATION, "");
  const introduces = /[:：=?？]$|^[:=]?[[(>-]{1,2}$|^=<<-?\w+$/.test(ending) || / is$/.test(rest);
  const isHeading =
    ending === "" &&
    /^[\s#*_>|│]*(?:<\w+[^<>]*>)*(?:[^\s<>]+ ){0,3}$/.test(before) &&
    /[^ -@_-~]|[#*]/.test(before + name);
  if (!introduces && !isHeading) return isAlone && !OTHER_SUBJECT.test(before) && fitsLabel(strength, text, "near");

  const shape = shapeOf(text);
  // In "Password rules:" the label only qualifies what is introduced.
  const isSubject = isForeign || !/^ (?!(?:is|for|of|to|on)\b)\w/.test(rest);
  if (!isSubject && (isId(text) || shape < Shape.strong)) return false;
  if (isId(text) && (OTHER_SUBJECT.test(before) || /\bfix/i.test(before) || (!introduces && /\bthe /.test(before))))
    return false;
  if (!isAlone) return introduces && shape >= Shape.strong && fitsLabel(strength, text, "direct");
  if (shape !== Shape.word) return fitsLabel(strength, text, "direct");
  // A plain word counts only as the answer to a bare prompt, which code never spells with a capital.
  const isPrompt =
    strength === "password" && /^[:：]$/.test(ending) && /^[\s*]*(?:[A-Z]\w* ){0,2}[^ -@_-~]/.test(before + name);
  return isPrompt && !/^[A-Z_]+$/.test(name) && /^(?:[a-z]{6,}|\d{4,})$/.test(text) && !isDescription(text);
}
