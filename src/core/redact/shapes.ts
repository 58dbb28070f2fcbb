import { isCode, LOCATION } from "./assigned-value.js";
import { isPlaceholder } from "./placeholders.js";
import { isCommitOrUuid, looksRandom } from "./randomness.js";

/**
 * A shape says how much a value looks like a secret by itself. The less its place says, the more a rule asks of its
 * shape.
 */
export const Shape = {
  /** The value is not a literal, but a placeholder, code, a path, an address or the name of a test. */
  none: 0,
  /** The value could be any word, name or number: `swordfish`. */
  word: 1,
  /** The value could be a password or an identifier: `hunter2`, `correct-horse-battery`, a UUID. */
  weak: 2,
  /** Hardly anything but a password is spelled so: `Tr0ub4dor&3`, `Summer2024`. */
  strong: 3,
  /** A machine made the value. */
  random: 4,
} as const;
export type Shape = (typeof Shape)[keyof typeof Shape];

const TEST_NAME = /^(?:Test|Benchmark|Example|Fuzz|test|should)(?:_|[A-Z][A-Za-z])[\w/#.=-]*$/;
const OTHER_THING = [
  // This matches a flag, a constant, or another name with its value.
  /^--?[a-z][\w-]{0,14}$|^--[a-z-]+(?:=|$)|^_*[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^[a-zA-Z_][\w.-]*=(?!=?$)[\w./:$-]*$/,
  // This matches a file, a host or an email address, perhaps with a line or a port.
  /^[\w@:/.+*~-]+\.[a-z][a-z\d]{0,7}(?:[:#]+[\w-]+)*$/,
  // This matches a version, a date or an amount.
  /^(?:[\w@/-]+[@:=-]+)?[v^~]?\d+(?:\.[\dx]+)+(?:[-+][\w.]+)?$|^\d{4}-\d\d-\d\d|^[~$#]?[\d.,]+[-/]?[a-zA-Z%]{1,7}$/,
  // This matches a digest, a range of commits, or a package at a tag.
  /^(?:sha\d+|md5)[:-]|^\$\w{1,8}\$\w+[$=]|\w\.\.\w|^[\da-fHEAD]+[~^]\d*$|@(?:v\d|latest)/,
  // This matches code, a link or a format.
  /^[a-z_][a-zA-Z_.]*[([]|::|\$\{|^\/\/|:\/\/|\]\(|\\[a-z]\{|\{\d+,|%[a-zA-Z][-:]%/,
];
const TECHNICAL_TERM =
  /(?:sha|md|base|utf|argon|pkcs|pbkdf|aes|rsa|oauth|auth|tls|ipv|http|u?int|float|ed|[hre]s|x)-?(?:[0-58]|12|16|32|64|128|256|384|448|509|512|2048|4096|25519)(?!\d)|[a-z](?:2(?=e|fa)|8(?=s)|1[018](?=[ny]))|2fa/gi;
const SLUG =
  /^(?:(?:[A-Z]?[a-z]{1,12}|[A-Z]{1,8})\d{0,2}|\d{1,6})(?:[-_.](?:(?:[A-Z]?[a-z]{1,12}|[A-Z]{1,8})\d{0,2}|\d{1,6}))+$/;
const MAX_PASSWORD = 128;
const SYMBOL = /[!@#$%^&*?+~]/;

export const isId = (value: string): boolean => isCommitOrUuid(value) || /^[0-9a-f]{7,12}$/.test(value);

export function shapeOf(value: string): Shape {
  if (value.length > MAX_PASSWORD) return looksRandom(value) && !isPlaceholder(value) ? Shape.random : Shape.none;
  if (value.length < 4 || isPlaceholder(value) || TEST_NAME.test(value)) return Shape.none;
  if (isId(value)) return value.length > 9 ? Shape.weak : Shape.word;
  if (/\s/.test(value)) return Shape.word;
  const rest = value.replace(TECHNICAL_TERM, "");
  const isRandom = looksRandom(value) && !isName(rest) && !SLUG.test(value);
  if (LOCATION.test(value) || (isRandom && /^sha\d+[:-]|^\d{4}-\d\d-\d\d/.test(value))) return Shape.none;
  // A generated value may have dots or capitals alone, but not in words.
  if (isRandom && /[A-Za-z\d+/]{16}/.test(value) && !/^[\w.-]+=[^=]|\.[a-z]{2,4}$/.test(value)) return Shape.random;
  // A password manager uses every symbol, so its work can read as code or as an address.
  const hasSymbols = value.length >= 16 && new Set(value.match(/[!@#$%^&*]/g)).size >= 2;
  if (hasSymbols && changesIn(value) >= value.length / 7 && !/:\/\/|\$\{|%\w%/.test(value)) return Shape.random;
  if (OTHER_THING.some((form) => form.test(value))) return Shape.none;
  if (isRandom) return Shape.random;
  if (isStrong(rest) && !isName(rest)) return Shape.strong;
  if (isCode(rest, false) || /[/\\]/.test(rest)) return Shape.none;
  const parts = rest.split(/[-_.]/);
  if (parts.length > 2) return rest.length >= 14 && /-|\d/.test(rest) ? Shape.weak : Shape.word;
  return rest.length >= 6 && /\d/.test(rest) && /[a-z]/i.test(rest) ? Shape.weak : Shape.word;
}

/** `KvGotoFirstSubKey` changes case as often as a key does, but between words. */
function isName(value: string): boolean {
  const letters = value.replace(/[_.|]/g, "");
  if (!/^[a-z]+$/i.test(letters)) return false;
  const words = value.match(/[A-Z]?[a-z]{2,}|[A-Z]{3,4}(?![a-z])/g)?.filter((word) => /[aeiouy]/i.test(word)) ?? [];
  return words.every((word) => word.length < 14) && words.join("").length >= 0.85 * letters.length;
}

/** A name changes between letters, digits and cases once in a word, and a password far more often. */
const changesIn = (value: string): number => value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])/g)?.length ?? 0;

function isStrong(value: string): boolean {
  if (value.length < 7 || !/[a-z].*[a-z]/i.test(value)) return false;
  const hasDigit = /\d/.test(value);
  if (SYMBOL.test(value) && !/^[@#*&]?[\w/.-]+#\d+$|^@[\w-]+\//.test(value)) {
    if (hasDigit || /[a-z][!$%^&*@]+[a-z]/i.test(value)) return true;
  }
  if (/^(?:[A-Z][a-z\u00df-\u017f]{2,}[-_.]?)+\d{2,}(?:[-_.][A-Za-z]+)*$/.test(value)) return true;
  if (/[/\\]/.test(value)) return false;
  const changes = changesIn(value);
  return changes >= 3 && changes >= value.length / (hasDigit ? 6 : 4) && !/^[a-z]{3,}[-_:][0-9a-f]+$/.test(value);
}
