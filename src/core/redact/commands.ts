import { strengthOf } from "./names.js";
import { isPlaceholder } from "./placeholders.js";
import { looksRandom } from "./randomness.js";
import type { Span } from "./span.js";
import { fullSpan, readValue, type Value } from "./values.js";

/** What comes just before a password, for the programs whose short flags mean something else elsewhere. */
const PASSWORD_FLAGS: readonly (readonly [programs: string[], flag: RegExp])[] = [
  [["mysql", "mysqldump", "mysqladmin", "mysqlimport", "mariadb", "mariadb-dump", "7z"], /\s-p(?=\S)/g],
  [["sshpass"], /(?<=^(?:\s-[^p]\S{0,20}){0,3})\s+-p ?/g],
  [["redis-cli", "valkey-cli"], /\s(?:-a|AUTH) +/g],
  [["login", "mongo", "mongosh", "mongodump", "mongorestore", "cqlsh"], /\s-p[ =]+/g],
  [["sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub"], /\s-P +/g],
  [["ldapsearch", "ldapadd", "ldapmodify", "add-generic-password"], /\s-w +/g],
  [["ssh-keygen"], /\s-[NP] +/g],
  [["openssl"], /\s(?:pass:|-k +)/g],
  [["keytool", "jarsigner"], /\s-(?:src|dest)?(?:store|key)pass +/g],
  [["htpasswd"], /\s-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S+ \S+ /g],
  [["curl"], /\s(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])\\?["']?[^\s:"']{0,100}:/g],
];
const FLAG_OF_PROGRAM = new Map(PASSWORD_FLAGS.flatMap(([names, flag]) => names.map((name) => [name, flag] as const)));
const PROGRAM = new RegExp(`\\b(?:${[...FLAG_OF_PROGRAM.keys()].join("|")})(?= )`, "g");
const COMMAND_END = /(?<!\\\r?)[\n\v]|\s(?:&&|\|\|?)\s|;\s|$/;
const MAX_COMMAND = 2048;

const LONG_FLAG = /(?<![\w-])--?([a-z][\w-]{2,40}) (?=[^\s=:|-])/g;
const PROSE_WORD =
  /^(?:a|an|and|are|argument|as|at|but|by|can|flags?|for|from|if|in|instead|is|of|options?|or|parameter|so|switch|that|the|to|was|when|which|will|with|without|[A-Z_]+)$/;

/** Finds passwords and tokens among a command's arguments. `--name=value` counts as an assignment. */
export function* findCommandSecrets(text: string): Iterable<Span> {
  if (!text.includes("-")) return;
  yield* findAfterShortFlags(text);
  yield* findAfterLongFlags(text);
}

function* findAfterShortFlags(text: string): Iterable<Span> {
  const programs = [...text.matchAll(PROGRAM)];
  // In `mysql -u mysql -pX` the first mention has read the whole command, so the second has nothing to add.
  const readUpTo = new Map<RegExp, number>();
  for (const { 0: program, index } of programs) {
    const flag = FLAG_OF_PROGRAM.get(program);
    if (!flag || index < (readUpTo.get(flag) ?? 0)) continue;
    const start = index + program.length;
    const ahead = text.slice(start, start + MAX_COMMAND);
    const command = ahead.slice(0, ahead.search(COMMAND_END));
    readUpTo.set(flag, start + (program === "sshpass" ? 0 : Math.min(command.length, MAX_COMMAND / 2)));
    for (const match of command.matchAll(flag)) {
      const value = readValue(text, start + match.index + match[0].length);
      if (isLiteralArgument(value)) yield value.span;
    }
  }
}

function* findAfterLongFlags(text: string): Iterable<Span> {
  for (const { 0: flag, 1: name = "", index } of text.matchAll(LONG_FLAG)) {
    const strength = name.startsWith("no-") ? undefined : strengthOf(name);
    if (!strength) continue;
    const value = readValue(text, index + flag.length);
    if (!isLiteralArgument(value) || /^[~.]{0,2}\/|^id=/.test(value.text)) continue;
    const isPassword = strength === "password" && flag.startsWith("--");
    const isKey = strength !== "hint" && value.text.length >= 6 && /\d/.test(value.text);
    if (isPassword || isKey || looksRandom(value.text)) yield fullSpan(text, value);
  }
}

function isLiteralArgument({ text, quoted }: Value): boolean {
  return !isPlaceholder(text) && (quoted || !(text.startsWith("-") || PROSE_WORD.test(text)));
}
