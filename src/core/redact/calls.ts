import { fitsLabel, OTHER_SUBJECT, strengthOfPhrase } from "./labels.js";
import { matchesOf } from "./scan.js";
import { isId, Shape, shapeOf } from "./shapes.js";
import type { Span } from "./span.js";
import { readValue, type Value } from "./values.js";

const CALL = /(?:\(|[=:] ?[([])(?<=(?<![\w.$:])([\w.$:]{0,80})(?:<\w{1,40}>)?(?: ?[=:] ?[([]|\())/g;
/** These calls take a user's name and then the password. */
const LOGIN =
  /(?:log_?[io]n|sign_?in\w*|authenticate|credentials?|creds|(?:^|basic|digest|ntlm|plain|server|proxy)_?auth\w*|basic)$/i;
/** These calls take a secret somewhere among their arguments. */
const TAKES_SECRET = /auth|log_?in|cred|connect|bind|hmac|jwt|sign|verify|crypt|cipher|client|init$|pass|secret|token/i;
/** Such a method fills in the field that the call before it found. */
const FILL = /\s{0,40}\.(?:fill|type|send_?keys|set_?value)\(/iy;
const MAX_ARGUMENTS = 400;

interface Argument {
  /** The value is absent unless the argument is a string, which may be wrapped in a conversion. */
  value?: Value;
  source: string;
}

/** The arguments run from `start` to the closing bracket. */
function readArguments(text: string, start: number): { list: Argument[]; end: number } {
  const list: Argument[] = [{ source: "" }];
  let [at, depth, from] = [start, 0, start];
  for (; at < Math.min(text.length, start + MAX_ARGUMENTS) && depth >= 0; at++) {
    const character = text.charAt(at);
    if (character === '"' || character === "'" || character === "`") {
      const opening = text[at - 1] === "\\" ? at - 1 : at;
      const value = readValue(text, opening);
      if (!value.quoted) break;
      if (/^\s*(?:[\w.[\]]+\()?[bru@]?$/.test(text.slice(from, opening))) list[list.length - 1] = { value, source: "" };
      at = value.span[1] + at - opening;
    } else if (character === "(" || character === "[" || character === "{") depth++;
    else if (character === ")" || character === "]" || character === "}") depth--;
    else if (character === "," && depth === 0) {
      Object.assign(list.at(-1) ?? {}, { source: text.slice(from, at) });
      list.push({ source: "" });
      from = at + 1;
    }
  }
  return { list, end: at };
}

/** Some secrets are known only by their place among a call's arguments, as in `login("ann", "x")`. */
export function* findCallSecrets(text: string): Iterable<Span> {
  if (!/[([][^()]{0,200}["'`]|\), ?["'`]/.test(text)) return;
  for (const { 0: opening, 1: name = "", index } of matchesOf(text, CALL)) {
    if (name === "" && text[index - 1] !== ")") continue;
    const callee = name.replace(/:$/, "");
    // A list is not a call, unless it is given to a name such as `auth`.
    if (opening !== "(" && !LOGIN.test(callee)) continue;
    const { list, end } = readArguments(text, index + opening.length);
    if (!list.some(({ value }) => value)) continue;
    for (const [position, { value }] of list.entries()) {
      if (value && isSecretArgument(callee, list, position, value.text)) yield value.span;
    }
    FILL.lastIndex = end;
    const field = FILL.test(text) && strengthOfPhrase(list.at(-1)?.value?.text ?? "");
    if (!field) continue;
    const typed = readValue(text, FILL.lastIndex);
    if (typed.quoted && fitsLabel(field, typed.text, "direct")) yield typed.span;
  }
}

function isSecretArgument(callee: string, list: Argument[], position: number, value: string): boolean {
  const shape = shapeOf(value);
  if (shape === Shape.none) return false;
  const method = callee.split(/[.:]/).at(-1) ?? "";
  const previous = list[position - 1];
  const isLast = position === list.length - 1;
  const named = strengthOfPhrase(previous?.value?.text ?? previous?.source.split(".").at(-1) ?? "");
  if (named && fitsLabel(named, value, position === 1 || !isLast ? "direct" : "near")) return true;
  if (/crypt\.hash\w*$/i.test(callee)) return position === 0 && shape >= Shape.weak;
  if (OTHER_SUBJECT.test(method.replace(/(?<=[a-z])(?=[A-Z])/g, " "))) return false;

  if (LOGIN.test(method) && previous) {
    // Mail providers write their passwords for apps as four groups of letters.
    const isWording = /\s|auth/i.test(value) && !/^(?:[a-z]{4} ){3}[a-z]{4}$/.test(value);
    const followsUser = previous.value !== undefined || /user|mail|name|sender/i.test(previous.source);
    if (list.length === 2 && followsUser && !isWording) return true;
    return shape >= (isLast || position === 2 ? Shape.weak : Shape.strong);
  }
  const strength = /^(?:get|has|is)/i.test(method) ? undefined : strengthOfPhrase(method);
  const isSetter = strength === "password" && /^(?:set|with)/i.test(method) && !/\s/.test(value);
  if (strength && isLast && (isSetter || fitsLabel(strength, value, "direct"))) return true;

  if (isId(value)) return value.length >= 36 && (previous ? /auth|cred|hmac/i : /cred|hmac/i).test(callee);
  if (TAKES_SECRET.test(callee)) {
    const isInPlace = position >= Math.max(1, list.length - 2) && /(?:connect\w*|bind\w*|jwt\.\w+|hmac)$/i.test(callee);
    if (isInPlace && !/[:_]/.test(value)) return shape >= Shape.weak;
    return shape >= (previous || /crypt|hmac/i.test(callee) ? Shape.strong : Shape.random);
  }
  // Whatever is called, a user's name is followed by their password.
  const user = previous?.value?.text ?? "";
  if (/^(?:root|admin|postgres|sa)$/.test(user)) return shape >= Shape.weak;
  if (/^[\w.@-]+$/.test(user) && shape === Shape.strong) return /\d/.test(value) && /[!#$%&*@]/.test(value);
  // A client takes its key alone, or after its account's id.
  const isClient = /^[A-Z]|^(?:new|run|begin|)$/.test(method) || (position === 1 && user !== "" && method === callee);
  return (
    isClient && shape === Shape.random && position < 3 && value.length >= 24 && !/equal|assert|expect/i.test(callee)
  );
}
