import { OTHER_SUBJECT, strengthOfPhrase } from "./labels.js";
import { matchesOf } from "./scan.js";
import { isId, Shape, shapeOf } from "./shapes.js";
import type { Span } from "./span.js";
import { fullSpan, readValue, type Value } from "./values.js";

const VERB = "add|set|put|create|insert|store|update|write|edit|import|encrypt\\w{0,10}";
const SECRET_STORE = "secrets?|secret-tool|credentials?|vault|kv|keyring|keychain|(?:go)?pass|op item";
const SETTINGS_STORE = "env|vars?|variables?|config|configure|(?:app)?settings";
/** Stores are known by their grammar, a noun and a verb, and not by their makers' names. */
const STORE = new RegExp(
  [
    String.raw`\b(${SECRET_STORE})(?: (?:versions|generic))?[ :](?:${VERB})\b`,
    String.raw`\b((?:${VERB})-[\w-]{0,20}(?:secret|password)|create secret)\b`,
    String.raw`(passwd|-SecureString|wpa_passphrase|add_user|net user|alias set|sudo -S|vault login)\b`,
    String.raw`--((?:password|passphrase|token|key)-(?:stdin|fd)|with-(?:api-key|token))\b`,
    String.raw`\b(?:(?:${SETTINGS_STORE})[ :](?:${VERB}|--set)|put-parameter|setx|setenv|set -[a-zA-Z]{0,2}x[a-zA-Z]?)\b`,
  ].join("|"),
  "gi",
);
/** Every match of `STORE` holds one of these signs, which are far quicker to look for. */
const SIGN = new RegExp(
  `[ :](?:${VERB}|--set)(?<=(?:${SECRET_STORE}|${SETTINGS_STORE}|versions|generic|alias)[ :][\\w-]+)|passwd|-(?:passw|secure|stdin|fd|-with)|secret(?<=(?:[a-z-]|create )secret)|put-|set(?: -|x|env)|wpa_|_user|net user|sudo -S|vault l`,
  "i",
);
const COMMAND_BREAK = /(?<![\\|] ?\r?)[\n\v](?!["']| {0,40}\|)|&&|\|\||; /g;
const HERE_DOCUMENT = /<<-? ?["']?\w+["']?[^\n\v]*[\n\v]\s*/;
/** These marks announce the value itself, as opposed to a name or an option. */
const VALUE_MARK =
  /(?:\b(echo|printf)(?: -\w+| ["']?%s\S{0,3})?|<<<|\s-(?:[bvw]|secret)|-(?:value|body|string|data|text|password))[ =]*$/i;
const NAMED_VALUE = /^(?:--[\w-]+=["']?)?([\w.:/-]+)(?:\[\w+\])?=(?=[^=\s])|^([\w.-]+):(?=[^/:])/;
const MAX_REACH = 1000;

/** A command may hand a value to a store of secrets or settings, as an argument or on its input. */
export function* findStoredSecrets(text: string): Iterable<Span> {
  if (!SIGN.test(text)) return;
  let readUpTo = 0;
  for (const match of matchesOf(text, STORE)) {
    if (match.index < readUpTo) continue;
    const from = Math.max(readUpTo, match.index - MAX_REACH);
    const lastBreak = matchesOf(text.slice(from, match.index), COMMAND_BREAK).at(-1);
    const start = lastBreak ? from + lastBreak.index + lastBreak[0].length : from;
    const ahead = text.slice(match.index, match.index + MAX_REACH);
    const length = ahead.search(COMMAND_BREAK);
    const end = match.index + (length < 0 ? ahead.length : length);
    readUpTo = end;

    const words = [...wordsOf(text, start, end)];
    const document = HERE_DOCUMENT.exec(text.slice(start, end + 80));
    if (document) words.push({ value: readValue(text, start + document.index + document[0].length), mark: "input" });
    const isPiped = text.slice(start, match.index).includes("|");
    const own = words.filter(({ value, mark }) => value.span[0] >= match.index + match[0].length || (isPiped && mark));
    for (const value of secretsAmong(
      own,
      match[3] ? "passwords" : match.slice(1).some(Boolean) ? "secrets" : "settings",
    )) {
      const span = fullSpan(text, value);
      readUpTo = Math.max(readUpTo, span[1]);
      yield span;
    }
  }
}

interface Word {
  value: Value;
  /** This is the `name` of `name=value`. */
  name?: string;
  mark?: "input" | "option";
}

function* wordsOf(text: string, start: number, end: number): Iterable<Word> {
  for (let at = start; at < end; ) {
    const whole = readValue(text, at);
    if (whole.text === "" || /\s/.test(text.charAt(at))) {
      at++;
      continue;
    }
    const named = NAMED_VALUE.exec(text.slice(whole.span[0], whole.span[0] + 100));
    const isPair = named && named[0].length < whole.text.length + (whole.quoted ? 0 : 2);
    const from = whole.span[0] + (isPair ? named[0].length : 0);
    const inner = whole.quoted
      ? { ...whole, text: text.slice(from, whole.span[1]), span: [from, whole.span[1]] as const }
      : readValue(text, from);
    const value = withoutLineBreak(isPair ? inner : whole);
    const marker = VALUE_MARK.exec(
      text.slice(Math.max(start, at - 30), isPair && named[1]?.startsWith("-") ? from : at),
    );
    const isInput = marker
      ? marker[1] || marker[0].startsWith("<")
      : whole.quoted && text.slice(start, at).trim() === "";
    const mark = isInput ? "input" : marker ? "option" : undefined;
    yield { value, name: isPair && !named[1]?.startsWith("-") ? named[1] : undefined, mark };
    at = Math.max(whole.span[1], value.span[1]) + 1;
  }
}

/** `printf` is often given a line break, which is not part of the value. */
function withoutLineBreak(value: Value): Value {
  const text = value.text.replace(/\v$/, "");
  return { ...value, text, span: [value.span[0], value.span[0] + text.length] };
}

/** The store says what a command is for. One that sets passwords takes them bare, and the others take a name first. */
type Store = "passwords" | "secrets" | "settings";

const namesSecret = (name = ""): boolean => /^(?:password|credential)$/.test(strengthOfPhrase(name) ?? "");

const isName = ({ value: { text }, mark, name }: Word): boolean =>
  !mark && !name && /^[\w/.:][\w/.:-]*$/.test(text) && shapeOf(text) < Shape.strong;

function* secretsAmong(words: Word[], store: Store): Iterable<Value> {
  const names = words.filter(isName).map(({ value }) => value.text);
  const isForSecret = names.some(namesSecret);
  const isForOther = !isForSecret && names.some((name) => OTHER_SUBJECT.test(name));

  function asked({ name, mark, value }: Word, previous: Word | undefined, isLast: boolean): Shape {
    const isValue = mark !== undefined || name === "value";
    if (isValue) return isForSecret ? Shape.word : store !== "settings" || isId(value.text) ? Shape.weak : Shape.strong;
    if (name !== undefined) return store !== "settings" || strengthOfPhrase(name) ? Shape.weak : Shape.random;
    if (previous && isName(previous) && namesSecret(previous.value.text)) {
      // `vercel env add NAME production` ends in a word too, but nobody quotes that.
      return isLast && value.quoted ? Shape.word : Shape.weak;
    }
    if (store === "passwords" && (isLast || value.quoted)) return Shape.weak;
    return store !== "settings" || isForSecret ? Shape.strong : Shape.random;
  }

  const last = words.findLast(({ value }) => !/^[-/]/.test(value.text));
  for (const [position, word] of words.entries()) {
    if (word.name ? OTHER_SUBJECT.test(word.name) : isForOther) continue;
    if (shapeOf(word.value.text) >= asked(word, words[position - 1], word === last)) yield word.value;
  }
}
