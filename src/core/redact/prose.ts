import { isPlaceholder } from "./placeholders.js";
import { looksRandom } from "./randomness.js";
import type { Span } from "./span.js";
import { fullSpan, readValue, type Value } from "./values.js";

const MENTION =
  /(?<![a-z])(?:(pass(?:word|wd|phrase|code)|requirepass|identified(?: with \w{1,40})? by)|secret|token|key|credentials?)(?![\w-])((?: (?:for|of|on)(?: [^\s,]{1,40}){1,3}?)? (?:is now|is set to|is|was|will be|should be|to)\b:?)?[ \t]{1,8}/gi;
const NOT_A_LITERAL =
  /[(<[]|^[~.]{0,2}\/|:\/\/|^[a-z_]+\.[a-z_]|^\d+(?:-|\+|$(?<!\d{4}))|^(?:sha|md|base|utf|argon|pbkdf|aes)-?\d|^[A-Z]+(?:_[A-Z]+)+$/i;
const COMMIT_OR_UUID = /^(?:[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$/i;

/** Finds a secret that a sentence or a statement gives away: "the password is X", `IDENTIFIED BY 'X'`. */
export function* findProseSecrets(text: string): Iterable<Span> {
  if (!/pass|secret|token|key|credential|identified/i.test(text)) return;
  let redactedUpTo = 0;
  for (const { 0: phrase, 1: passwordWord, 2: verb, index } of text.matchAll(MENTION)) {
    if (index < redactedUpTo) continue;
    const value = readValue(text, index + phrase.length);
    const before = text.slice(Math.max(0, index - 12), index);
    const isSecret = passwordWord ? isPassword(before, phrase, verb, value) : isKey(before, phrase, value.text);
    if (!isSecret || isPlaceholder(value.text)) continue;
    const span = fullSpan(text, value);
    redactedUpTo = span[1];
    yield span;
  }
}

function isPassword(before: string, phrase: string, verb: string | undefined, { text, quoted }: Value): boolean {
  const isStatement = /^(?:PASSWORD|IDENTIFIED)/.test(phrase) || /(?:with|encrypted|login) $/i.test(before);
  const isTold = verb !== undefined && (!verb.endsWith("to") || /(?:set|chang|updat)/i.test(before + verb));
  if (quoted && (isTold || isStatement)) return !/^[\s,;)]/.test(text);
  if (NOT_A_LITERAL.test(text) || /\s/.test(text)) return false;
  // "The password is wrong" must survive, so a bare word needs a digit or a symbol inside it.
  if (isTold) return text.length >= 4 && (/\d|[@#$%^&!].*\w/.test(text) || looksRandom(text));
  return !/^identified/.test(phrase) && text.length >= 6 && /^[A-Za-z][^\s=:]*\d/.test(text);
}

function isKey(before: string, phrase: string, text: string): boolean {
  if (!looksRandom(text) || /^[~.]{0,2}\//.test(text)) return false;
  if (!/^key/i.test(phrase)) return true;
  if (/(?:api|access|secret|private|licen[cs]e)[ _-]$/i.test(before)) return true;
  return !COMMIT_OR_UUID.test(text) && !/(?:public|primary|foreign|cache|host|gpg)[ _-]$/i.test(before);
}
