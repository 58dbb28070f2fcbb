import { strengthOf } from "./names.js";
import { isPlaceholder } from "./placeholders.js";
import { looksRandom } from "./randomness.js";
import { matchesOf } from "./scan.js";
import type { Span } from "./span.js";
import { fullSpan, readValue, type Value } from "./values.js";

/**
 * Each pattern matches what comes just before a password, for programs whose short flags mean something else elsewhere.
 */
const PASSWORD_FLAGS: readonly (readonly [programs: string[], flag: RegExp])[] = [
  [["mysql", "mysqldump", "mysqladmin", "mysqlimport", "mariadb", "mariadb-dump", "7z"], /\s-p(?=\S)/g],
  [["sshpass"], /sshpass(?: -[^p]\S{0,20}){0,3} +-p */g],
  [["redis-cli", "valkey-cli"], /\s(?:-a|AUTH) +/g],
  [["docker", "podman", "helm", "az", "oc", "cf"], /\slogin(?: +\S{1,200}){0,10}? +-p[ =]*/g],
  [["mongo", "mongosh", "mongodump", "mongorestore", "cqlsh"], /(?<!mkdir)\s-p +/g],
  [["sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub"], /\s-P +/g],
  [["ldapsearch", "ldapadd", "ldapmodify", "add-generic-password"], /\s-w +/g],
  [["ssh-keygen"], /\s-[NP] +/g],
  [["openssl"], /\s(?:pass:|-k +)/g],
  [["keytool", "jarsigner"], /\s-(?:src|dest)?(?:store|key)pass +/g],
  [["htpasswd"], /\s-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S+ \S+ /g],
  [["gh"], /\ssecret set \S+ (?:-b|--body)[ =]/g],
  [["echo"], /echo (?:-n )?(?=\S{1,200} ?\| ?(?:sudo -S|[^|\n]{0,80}--(?:password-stdin|with-token)))/g],
  [["curl"], /\s(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])\\?["']?[^\s:"']{0,100}:/g],
];
const FLAG_OF_PROGRAM = new Map(PASSWORD_FLAGS.flatMap(([names, flag]) => names.map((name) => [name, flag] as const)));
const PROGRAM = new RegExp(`\\b(?:${[...FLAG_OF_PROGRAM.keys()].join("|")})(?= )`, "g");
const COMMAND_END = /(?<!\\\r?)[\n\v]|\s(?:&&|\|\|?)\s|;\s|$/;
const LINE_END = /[\n\v]|$/;
const MAX_COMMAND = 4096;

const LONG_FLAG = /(?<![\w-])--?([a-z][\w-]{2,40}) (?=[^\s=:|-])/g;
const PORT_MAPPING = /^[\d.]+(?::\d+){1,2}$/;
const PROSE_WORD =
  /^(?:an?|and|are|argument|as|at|but|by|can|flags?|for|from|if|in|instead|is|of|options?|or|parameter|so|switch|that|the|to|was|when|which|will|with|without|[A-Z_]*(?:PASS|PASSWORD|TOKEN|KEY))$/;

/** A command's arguments may hold passwords and tokens. `--name=value` counts as an assignment. */
export function* findCommandSecrets(text: string): Iterable<Span> {
  if (!/\s-|-cli /.test(text)) return;
  yield* findAfterShortFlags(text);
  yield* findAfterLongFlags(text);
}

function* findAfterShortFlags(text: string): Iterable<Span> {
  // In `mysql -u mysql -pX` the first mention has read the whole command, so the second has nothing to add.
  const readUpTo = new Map<RegExp, number>();
  for (const { 0: program, index } of matchesOf(text, PROGRAM)) {
    const flag = FLAG_OF_PROGRAM.get(program);
    if (!flag || index < (readUpTo.get(flag) ?? 0)) continue;
    const ahead = text.slice(index, index + MAX_COMMAND);
    // What `echo` prints is a password only by what it is piped into.
    const command = ahead.slice(0, ahead.search(program === "echo" ? LINE_END : COMMAND_END));
    readUpTo.set(flag, index + Math.min(command.length, MAX_COMMAND / 2));
    for (const match of matchesOf(command, flag)) {
      const value = readValue(text, index + match.index + match[0].length);
      if (!isLiteralArgument(value) || PORT_MAPPING.test(value.text)) continue;
      const span = fullSpan(text, value);
      yield span;
      if (span[1] < index + command.length) continue;
      readUpTo.set(flag, span[1]);
      break;
    }
  }
}

function* findAfterLongFlags(text: string): Iterable<Span> {
  for (const { 0: flag, 1: name = "", index } of matchesOf(text, LONG_FLAG)) {
    const strength = /^(?:no|ask|prompt)-/.test(name) ? undefined : strengthOf(name);
    if (!strength) continue;
    const value = readValue(text, index + flag.length);
    if (!isLiteralArgument(value) || /^[~.]{0,2}\/|^id=|^file:/.test(value.text)) continue;
    // `--secret` mostly takes the name of a secret.
    const isPassword = flag.startsWith("--") && name !== "secret" && (strength === "password" || name === "pass");
    const isKey = strength !== "hint" && value.text.length >= 6 && /\d/.test(value.text);
    if (isPassword || isKey || looksRandom(value.text)) yield fullSpan(text, value);
  }
}

function isLiteralArgument({ text, quoted }: Value): boolean {
  return !isPlaceholder(text) && (quoted || !(text.startsWith("-") || PROSE_WORD.test(text)));
}
