import { isPlaceholder } from "./placeholders.js";
import { looksRandom } from "./randomness.js";
import { matchesOf } from "./scan.js";
import type { Span } from "./span.js";

const AUTHORIZATION =
  /authorization[\\"'\]]{0,5} ?[:=,]>? {0,8}[\\"'`[]{0,5}(?:(bearer|basic|token|bot|api-?key|negotiate|ntlm) {1,8})?([\w.~+/=:|-]{4,})/gi;
const BEARER = /\bbearer\s{1,12}([\w.~+/=|-]{8,})/gi;
const COOKIES = /(?:cookie[\\"'\]]{0,5} ?[:=] {0,8}|--cookie[ =]| -b )[\\"'`]{0,5}(?=[\w.-]{1,100}=)([^\n\v"'`\\]*)/gi;
const COOKIE = /(?:^|; ?)([\w.-]+)=([^;\s]+)/g;
const COOKIE_ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority)$/i;
const SESSION_COOKIE = /sess|sid|auth|token|jwt|csrf|xsrf|remember/i;

/** Credentials are found in `Authorization` and `Cookie` headers, and bearer tokens are found anywhere. */
export function* findHeaderSecrets(text: string): Iterable<Span> {
  if (!/authorization|bearer|cookie| -b /i.test(text)) return;
  for (const { 0: header, 1: scheme, 2: credential = "", index } of matchesOf(text, AUTHORIZATION)) {
    const isSecret = scheme ? !isWording(credential) : looksRandom(credential);
    if (isSecret && !isPlaceholder(credential)) yield endOf(index + header.length, credential);
  }
  for (const { 0: phrase, 1: token = "", index } of matchesOf(text, BEARER)) {
    const isSecret = looksRandom(token) || (token.length >= 12 && /\d/.test(token) && !/^[a-z]+-/i.test(token));
    if (isSecret && !isPlaceholder(token)) yield endOf(index + phrase.length, token);
  }
  for (const { 0: header, 1: cookies = "", index } of matchesOf(text, COOKIES)) {
    const start = index + header.length - cookies.length;
    for (const { 0: pair, 1: name = "", 2: value = "", index: offset } of matchesOf(cookies, COOKIE)) {
      if (COOKIE_ATTRIBUTE.test(name) || isPlaceholder(value)) continue;
      if (SESSION_COOKIE.test(name) || value.length >= 12) yield endOf(start + offset + pair.length, value);
    }
  }
}

/** "Authorization: Bearer header" and "Bearer ACCESS_TOKEN" are only wording. */
function isWording(credential: string): boolean {
  return /^(?:[A-Z]?[a-z]{1,14}|[A-Z_]+|[a-z]+_?(?:[Tt]oken|[Kk]ey))[.:]?$/.test(credential);
}

/** The span covers the value that ends a match, without the full stop of a sentence. */
function endOf(end: number, value: string): Span {
  return [end - value.length, value.endsWith(".") ? end - 1 : end];
}
