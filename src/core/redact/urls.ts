import { isPlaceholder } from "./placeholders.js";
import { looksRandom } from "./randomness.js";
import { matchesOf } from "./scan.js";
import type { Span } from "./span.js";

// People paste passwords unescaped, so the last `@` before the path ends one, and one may hold a `/`.
const PASSWORD_FORMS = [
  /[^\s/@"`]{1,64}@[^\s/@"`.:]{1,32}\/[^\s/@"`]{1,64}/,
  /[^\s/"`]{1,2048}/,
  /[^\s@"`]{1,128}/,
].map(({ source }) => source);
const USER_INFO = new RegExp(
  String.raw`://([^\s/:"'\x60<>[\]]{0,256})(?::(${PASSWORD_FORMS.join("|")}))?@(?=[\w[$<{%/])`,
  "g",
);
const PORT_THEN_PATH = /^(?:\d{1,5}|\$\{?\w+\}?)(?:[/?#,]|['")\]])/;
const WEBHOOK =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|webhook\.office\.com\/webhookb2\/)([\w/@-]{20,})/gi;
const GO_DSN = /(?<=\w:)[^\s:@"'`]{1,128}(?=@(?:tcp|unix)\()/g;

/** Only the password or token in a URL is marked. Query parameters count as assignments. */
export function* findUrlSecrets(text: string): Iterable<Span> {
  if (text.includes("://") && text.includes("@")) {
    for (const { 1: user = "", 2: password, index } of matchesOf(text, USER_INFO)) {
      const userEnd = index + "://".length + user.length;
      if (looksRandom(user) && (!password || password === "x-oauth-basic")) yield [userEnd - user.length, userEnd];
      else if (password && !PORT_THEN_PATH.test(password) && !isPlaceholder(password)) {
        yield [userEnd + 1, userEnd + 1 + password.length];
      }
    }
  }
  if (/hook/i.test(text)) {
    for (const { 0: url, 1: path = "", index } of matchesOf(text, WEBHOOK)) {
      if (!isPlaceholder(path)) yield [index + url.length - path.length, index + url.length];
    }
  }
  if (text.includes("@tcp(") || text.includes("@unix(")) {
    for (const { 0: password, index } of matchesOf(text, GO_DSN)) {
      if (!isPlaceholder(password)) yield [index, index + password.length];
    }
  }
}
