import { isPlaceholder } from "./placeholders.js";
import { isCommitOrUuid, looksRandom } from "./randomness.js";
import { matchesOf } from "./scan.js";
import type { Span } from "./span.js";
import { fullSpan, readValue, type Value } from "./values.js";

const PASSWORD_WORD = String.raw`pass(?:word|wd|phrase|code)|requirepass|identified(?: with \w{1,40})? by`;
const OWNER = String.raw` (?:for|of|on)(?: [^\s,]{1,40}){1,3}?`;
const VERB = "is now|is set to|is|was|will be|should be|to";
const MENTION = new RegExp(
  String.raw`(?:(${PASSWORD_WORD})|secret|token|key|credentials?)(?:(?:${OWNER})? (${VERB})\b:?|${OWNER}(:))?[ \t]{1,8}`,
  "gi",
);

const NOT_A_LITERAL =
  /^[a-z_.]*[(<[]|^[~.]{0,2}\/|:\/\/|^[a-z_]+\.[a-z_]+$|^\d+[-+]|^\d{1,3}$|^(?:sha|md|base|utf|argon|pbkdf|aes|oauth)-?\d|^[a-z]+(?:_[a-z]+)+$/i;
/** These words describe a password, and are not the password itself. */
const DESCRIPTION =
  /(?:ed|ing|ly|ble|ive|ent|ant|ary|ory|ous|less|ful|al)$|^(?:(?:in)?(?:correct|valid|secure)|wrong|right|blank|weak|strong|short|long|fine|okay|good|safe|same|different|secret|private|public|(?:un)?known|lost|gone|here|there|below|above|reset|stale|shown|given|kept|read|written|stolen|forgotten|random|unique|plain(?:text)?|simple|enough|ready|what|that|this)$/i;

export const isDescription = (word: string): boolean => DESCRIPTION.test(word);

/** A sentence or a statement can give a secret away, as in "the password is X" or `IDENTIFIED BY 'X'`. */
export function* findProseSecrets(text: string): Iterable<Span> {
  if (!/(?:pass\w{0,6}|secret|token|key|credentials?|identified)[ \t]/i.test(text)) return;
  for (const { 0: phrase, 1: passwordWord, 2: verb, 3: colon, index } of matchesOf(text, MENTION)) {
    const value = readValue(text, index + phrase.length);
    const before = text.slice(Math.max(0, index - 40), index);
    const after = text.slice(value.span[1], value.span[1] + 2);
    const mention = { before, phrase, verb: verb ?? colon, value, after };
    if ((passwordWord ? isPassword(mention) : isKey(mention)) && !isPlaceholder(value.text)) {
      yield fullSpan(text, value);
    }
  }
}

interface Mention {
  before: string;
  phrase: string;
  verb: string | undefined;
  value: Value;
  after: string;
}

function isPassword({ before, phrase, verb, value: { text, quoted }, after }: Mention): boolean {
  const isTold = verb !== undefined && (verb !== "to" || /set|chang|updat/i.test(before));
  if (quoted) {
    const isStatement =
      /^(?:PASSWORD|IDENTIFIED|requirepass)/.test(phrase) || /(?:with|encrypted|login) $/i.test(before);
    if (isTold || isStatement) return !/^[\s,;)]/.test(text);
  }
  if (/^identified/i.test(phrase) || NOT_A_LITERAL.test(text) || /\s/.test(text) || text.length < 4) return false;
  if (!verb) {
    const isDirective = /\blogin\s+\S+\s+$|^ENV \w*$/m.test(before) || phrase.startsWith("requirepass");
    return (isDirective && /^\s|^$/.test(after)) || (text.length >= 6 && /^[A-Za-z][^\s=:]*\d/.test(text));
  }
  if (!isTold) return false;
  if (/\d|[@#$%^&!].*\w/.test(text) || looksRandom(text)) return true;
  // A plain word counts only where it ends the sentence, and "the password is wrong" must still survive.
  return verb === "is" && /^(?:[\r\n\v]|\.\s|\.?$)/.test(after) && /^[a-z]+$/i.test(text) && !DESCRIPTION.test(text);
}

function isKey({ before, phrase, verb, value: { text } }: Mention): boolean {
  if (/^[~.]{0,2}\/[a-z.]+\//i.test(text)) return false;
  const isNamedKey = /(?:api|access|secret|private|licen[cs]e)[ _-]?$/i.test(before);
  if (!looksRandom(text)) return isNamedKey && verb === "is" && /^(?=.*\d)(?=.*[a-z])[\w-]{8,}$/i.test(text);
  // A commit's subject is often followed by its hash.
  if (!isNamedKey && !verb && isCommitOrUuid(text) && /\b(?:fix|commit|revert|merge)/i.test(before)) return false;
  if (isNamedKey || !/^key/i.test(phrase)) return true;
  return !isCommitOrUuid(text) && !/cache|(?:user\.signing|public|primary|foreign|host|gpg|rsa)[ _-]?$/i.test(before);
}
