import { OTHER_SUBJECT } from "./labels.js";
import { matchesOf } from "./scan.js";
import { isId, Shape, shapeOf } from "./shapes.js";
import type { Span } from "./span.js";
import { readValue } from "./values.js";

/** In each format the last group is the password, which must have the given shape. */
const FORMATS: readonly (readonly [sign: RegExp, format: RegExp, asked: Shape])[] = [
  // This matches `host:port:user:password`, also with a database before the user.
  [/:\d{2,5}:/, /\.\w{1,20}:\d{2,5}:(?:[a-z_*][\w.@*-]{0,63}:){1,2}([^\s:"'`]{1,128})(?![^\s"'`])/gi, Shape.weak],
  // This matches `.pgpass`, with one of PostgreSQL's usual ports.
  [
    /:(?:\d{4}|\*):/,
    /(?<![^\s"'`>→])[a-z\d*][\w.*-]{0,200}:(?:[56][45]\d\d|\*):[a-z_*][\w*-]{0,63}:[a-z_*][\w.@*-]{0,63}:([^\s"'`]{1,128})/gi,
    Shape.word,
  ],
  // This matches `.netrc`, with its fields in any order.
  [
    /machine\s/,
    /\bmachine\s{1,8}[\w-]{1,63}\.[\w.-]{1,200}(?:\s{1,40}(?:login|account|port)\s{1,8}\S{1,100}){0,3}\s{1,40}password\s{1,8}"?([^\s"'`]{1,256})/g,
    Shape.word,
  ],
  // This matches `user:password@host` and `user/password@host`, with no scheme.
  [
    /@/,
    /(?<![^\s"'`=(])(?:jdbc:\w{1,12}:\w{1,8}:)?\w{1,40}[:/]([^\s:/"'`]{4,64})@(?=[a-zA-Z/(]{2}|\d{1,3}\.\d{1,3}\.\d{1,3}\.)(?!sha\d|latest|main)/g,
    Shape.weak,
  ],
  // These match Redis's AUTH, and curl's user when that is a key.
  [/AUTH /, /(?<![\w-])AUTH (?:\w{1,40} )?(\S{1,256})$/gm, Shape.weak],
  [/-u /, /\s-u ["']?([^\s:"']{16,256}):["']?(?:\s|$)/g, Shape.random],
  // This matches "Log in as ann with x".
  [
    /in as /i,
    /\b(?:log|sign)(?:g?ed)? ?in as \S{1,64}(?: with| using|:)\s{1,8}["'`]?([^\s"'`]{1,128})/gi,
    Shape.strong,
  ],
  // This matches an email address and its password.
  [/@/, /@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}[`*]{0,2}(?::| ?\/ )[`*]{0,2}([^\s/"'`]{6,64})(?![^\s"'`])/g, Shape.weak],
];
/** A hash in `.htpasswd` or `/etc/shadow` can be cracked offline. */
const CRYPT_HASH = /(?<=\w:)\$(?:apr1|2[abxy]|[156y])\$[\w./$=]{20,200}/g;

const CUE =
  /\b(?:cred(?:ential)?s?|log(?:ged)?[ -]?in|sign[ -]?in|account|auth|user(?:name)?|pass(?:word)?|zugang\w{0,8}|identifiants)\b|\s-[ua](?= )|\b(?:btoa|b(?:ase)?64\w{0,8}|Buffer\.from)(?=\()/gi;
const PAIR = /(?<![\w.@+/:-])[a-z][\w.@+-]{0,63}[`"'*]{0,2}( \/ |[:/%,])(?=\S)/gi;
const MAX_REACH = 100;

/** Some passwords are known only by standing after their user's name. */
export function* findLoginSecrets(text: string): Iterable<Span> {
  for (const [sign, format, asked] of FORMATS) {
    if (!sign.test(text)) continue;
    for (const { 0: whole, 1: found = "", index } of matchesOf(text, format)) {
      const password = found.replace(/[.,;)*]+$/, "");
      const start = index + whole.lastIndexOf(found);
      if (isPassword(password, asked)) yield [start, start + password.length];
    }
  }
  if (text.includes(":$"))
    for (const { 0: hash, index } of matchesOf(text, CRYPT_HASH)) yield [index, index + hash.length];

  if (!/\S[:/%,]\S| \/ /.test(text)) return;
  let readUpTo = 0;
  for (const { 0: cue, index } of matchesOf(text, CUE)) {
    const start = index + cue.length;
    if (start < readUpTo - MAX_REACH / 2 || !/[\s:*(]/.test(text.charAt(start))) continue;
    const ahead = /^[^\n\v]*(?:(?<=:\**)\s+[^\n\v]*)?/.exec(text.slice(start, start + MAX_REACH))?.[0] ?? "";
    readUpTo = start + ahead.length;
    for (const { 0: user, 1: separator, index: offset } of matchesOf(ahead, PAIR)) {
      if (OTHER_SUBJECT.test(ahead.slice(0, offset + user.length))) break;
      const value = readValue(text, start + offset + user.length);
      // An image's tag and a folder are written like a weak password, so that needs a plain cue.
      const isPlain =
        separator === " / " || ((separator === ":" ? /^(?:cred|b)/i : /^\s-u/i).test(cue) && separator !== "/");
      const isPath = shapeOf(user + value.text) === Shape.none && separator === "/";
      if (!isPath && !/["']:/.test(user) && isPassword(value.text, isPlain ? Shape.weak : Shape.strong))
        yield value.span;
    }
  }
}

const isPassword = (value: string, asked: Shape): boolean =>
  shapeOf(value) >= asked && (asked === Shape.word || !isId(value));
