import { fitsLabel, type Label, OTHER_SUBJECT } from "./labels.js";
import { isId, Shape, shapeOf } from "./shapes.js";
import type { Span } from "./span.js";
import { CJK, fullSpan, readValue, type Value } from "./values.js";

const TAG = String.raw`<\/?[a-zA-Z][\w:-]{0,30}(?: [^<>\n]{0,120}| ?\/)?>`;
/** A gap is all that separates two words: tags, emphasis, cell borders, punctuation, and closing quotes. */
const GAP = new RegExp(
  String.raw`(?:\s{0,40}<input [^<>]{0,120}?value=| \([^()\n]{1,40}\)(?=[*_ ]{0,3}[:|])|\[\/?[a-z]{1,4}\]|\.{2,}|\s{0,40}${TAG}(?:\s{1,40}(?=<))?|<!\[CDATA\[|&(?:nbsp|gt);|\\[a-z]{2,8}\{|[-=]?>|-+ |[ \t|│:：=*_~()[\]{},→⇒—–«»„「」【】（），、\\]|["'\x60”’](?!\S)|(?<![\s(>[{=:：,*_|])["'\x60”’]){0,80}`,
  "y",
);
const UNSPACED_WORD = new RegExp(`[${CJK}]{1,40}`, "y");
/** These marks give a value to what precedes them. */
const SEPARATOR = /[:：=|│→⇒—–\t>]|- | {2}|\.{4}|&gt;/;
const PLAIN_ASSIGNMENT = /^[\\"'`\]]* *[:=][ \\]*$/;
const IN_TAG = /<\/?(?:[\w:-]*|[a-z][\w:-]*\s[^<>\n]*=["'][\w.: -]*)$/i;
/** The label was a name in code, or its row has ended, or an element with a name of its own begins. */
const LEAVES_LABEL =
  /^[(}]|^[)\]]* ?\{|<\/(?:tr|li|dd|string)>|<\/\w+>\s*<(?!\/|(?:string|value|data|t[dt]|dd|code|pre|span|strong|div|em|br|input|[bip])\b)/;
const MAX_WORDS = 8;
const MAX_WORD = 80;

/** A value may follow its label on the same line, whatever markup or words of any language stand between them. */
export function* findSecretsAfterLabels(text: string, labels: Label[]): Iterable<Span> {
  let redactedUpTo = 0;
  for (const [number, label] of labels.entries()) {
    if (label.start < redactedUpTo || IN_TAG.test(text.slice(Math.max(0, label.start - 120), label.start))) continue;
    for (const value of valuesAfter(text, label, labels[number + 1])) {
      const span = fullSpan(text, value);
      redactedUpTo = span[1];
      yield span;
    }
  }
}

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

function* valuesAfter(text: string, label: Label, next: Label | undefined): Iterable<Value> {
  let at = label.end;
  let separators = 0;
  let previous = "";
  for (let words = 0; words <= MAX_WORDS; words++) {
    // Emphasis that opens is read with the value.
    const gap = matchAt(GAP, text, at).replace(/(?<=\s)[*_]{1,3}$/, "");
    at += gap.length;
    // A label that has had its value is done.
    if (LEAVES_LABEL.test(gap) || (separators > 0 && /[,:=}]/.test(gap))) return;
    if (/["'] ?,|, ?["']/.test(gap + text.charAt(at))) return;
    const isGiven = SEPARATOR.test(gap);
    if (isGiven && !/[|│]|<t[dh]/.test(gap)) separators++;

    const unspaced = matchAt(UNSPACED_WORD, text, at);
    at += unspaced.length;
    if (unspaced) continue;
    const value = readValue(text, at);
    const end = value.span[1];
    if (end === at || (!gap && words === 0 && !label.isForeign)) return;
    // The next label takes over, unless it says less or is a part of the value.
    const isNext = next?.start === at && next.strength === label.strength && !/[\w!@#$%&]/.test(text.charAt(next.end));
    if (isNext && shapeOf(next.name) < Shape.weak) return;
    const isField =
      /^\\?["']?(?:=|: ?["'])/.test(text.slice(end, end + 4)) || /^[A-Za-z_]{3,}[:=][^=]/.test(value.text);
    if (
      !isField &&
      isSecret(label, value, {
        gap: text.slice(at - gap.length, value.quoted ? at : value.span[0]),
        words,
        isGiven,
        previous,
        after: text.slice(end, end + 3),
      })
    )
      yield value;
    else if (value.text.length > MAX_WORD || OTHER_SUBJECT.test(value.text) || (isField && !label.isForeign)) return;
    [at, previous] = [end, value.text];
  }
}

interface Place {
  gap: string;
  /** This many words stand between the label and the value. */
  words: number;
  isGiven: boolean;
  previous: string;
  after: string;
}

function isSecret({ name, strength, isForeign }: Label, value: Value, place: Place): boolean {
  const { gap, words, isGiven, previous, after } = place;
  const { text } = value;
  // The rule for assignments has judged `name: value` already, and knows code better.
  const isJudged = words === 0 && !isForeign && PLAIN_ASSIGNMENT.test(gap) && !/^key$/i.test(name);
  if (isJudged) return false;
  const isFirst = words === 0 && (isGiven || /[*_]/.test(gap) || (isForeign && value.quoted));
  if (isFirst && strength === "password" && shapeOf(text) === Shape.word && /^[!-~]+$/.test(text)) {
    // A plain word counts in a setting, and in a script other than its label's.
    return /<(?:string|value)>$/.test(gap) || (isForeign && (/^=/.test(gap) || /[^\0-\u024f]/.test(name)));
  }
  // Other languages borrow the word "password", and keep their own "is".
  if (isFirst || (words === 1 && /^(?:[èé]|es|est|ist?)$/.test(previous) && !isId(text)))
    return fitsLabel(strength, text, "direct");
  // English has a rule for its sentences, and any other language is known only by where a value stands.
  const endsClause = /^["'`»”*]*(?:[\r\n\v]|[.,;](?:\s|$)|[^\0-\u024f]|$)/.test(after);
  const isTold = (isGiven && /[:：]/.test(gap) && endsClause) || (isForeign && (words <= 2 || endsClause));
  if (isTold && isId(text)) return isForeign && words <= 2 && fitsLabel(strength, text, "direct");
  if (isTold && (isForeign || strength === "password" || shapeOf(text) >= Shape.strong))
    return fitsLabel(strength, text, "direct");
  return fitsLabel(strength, text, "near");
}
