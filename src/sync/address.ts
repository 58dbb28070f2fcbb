import { expandPath } from "../config/folders.js";
import { MementoError } from "../core/errors.js";

/** An address says where a remote is. */
export interface Address {
  /** This URL has no credentials. It is the one that is shown and kept in git's settings. */
  url: string;
  /** This is the address as it was typed, if that held credentials. */
  secret?: string;
}

/** An SSH user is no secret, and is needed; over HTTP, a token often stands in the user's place. */
export function withoutCredentials(url: string): string {
  const [, scheme, rest = ""] = /^([a-z][a-z\d+.-]*:\/\/)(.*)$/is.exec(url) ?? [];
  if (!scheme || /^file:/i.test(scheme)) return url;
  // A password may hold any character, but an @ after a plain host is part of the path.
  const end = /^[^:@/]+(?::\d+)?\//.test(rest) ? 0 : rest.lastIndexOf("@") + 1;
  const user = end > 0 && /ssh/i.test(scheme) ? `${rest.split(/[:@]/)[0]}@` : "";
  return scheme + user + rest.slice(end).replace(/[?#].*/s, "");
}

/** Git's message loses whatever `url` holds beyond its address. */
export function scrubCredentials(message: string, url: string): string {
  const shown = withoutCredentials(url);
  const secrets = url.split(/[:@/?&=#]+/).filter((part) => part.length > 3 && !shown.includes(part));
  const plain = message.replace(/\b[a-z][a-z\d+.-]*:\/\/[^\s'"]+/gi, withoutCredentials);
  return secrets.reduce((text, secret) => text.replaceAll(secret, "[REDACTED]"), plain);
}

/** A folder is made absolute, since git will run elsewhere. */
export function parseAddress(typed: string, home: string): Address {
  const text = typed.trim();
  if (text === "" || text.startsWith("-") || /\p{Cc}/u.test(text)) {
    throw new MementoError("bad-input", "That is not the address of a git repository", "Give its URL, or a folder.");
  }
  if (!/^[^/]+:/.test(text)) return { url: expandPath(text, home, ".") };
  const url = withoutCredentials(text);
  return url === text ? { url } : { url, secret: text };
}
