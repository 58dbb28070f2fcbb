import { URL_VARIABLE } from "../config/database-url.js";
import { errorCode, MementoError } from "../core/errors.js";

const CHECK_URL = `Check ${URL_VARIABLE}.`;
const CHECK_SERVER = `Check that it runs, and ${URL_VARIABLE}.`;

export const postgresError = (cause: string, hint: string): MementoError => new MementoError("postgres", cause, hint);

export const tooSlow = (): MementoError =>
  new MementoError("busy", "PostgreSQL did not answer in time", "Run `memento doctor` if that goes on.");

/**
 * Errors are known by the system's code or the SQLSTATE. The driver's own messages for these name the host, the user or
 * the database.
 */
const KNOWN: [codes: RegExp, cause: string, hint: string][] = [
  [/^(?:E[A-Z_]+|08...|57P0[123])$/, "PostgreSQL cannot be reached", CHECK_SERVER],
  [/^28/, "PostgreSQL refused the login", CHECK_URL],
  [/^3D000$/, "PostgreSQL has no such database", `Create it, or check ${URL_VARIABLE}.`],
  [/^42501$/, "PostgreSQL denied a permission", "Make your login a member of the role that owns the database."],
  [/^53300$/, "PostgreSQL has too many connections", "Try again later."],
  [/CERT|SIGNATURE|^ERR_(?:TLS|SSL)/, "PostgreSQL's certificate was not accepted", "Check sslrootcert in the URL."],
];

function withoutUrl(message: string, url: string): string {
  // As in the driver, any part of the URL may come from its query string too.
  const parts = url.replace(/^\w+:\/\//, "").split(/[:@/?&=]/);
  const decoded = parts.map((part) => new URLSearchParams(`part=${part.replaceAll("+", "%2B")}`).get("part") ?? "");
  const secrets = [url, ...parts, ...decoded].filter((part) => part.length > 2).sort((a, b) => b.length - a.length);
  return secrets.reduce((text, secret) => text.replaceAll(secret, "…"), message);
}

/** The result has no part of the URL in it, and does not keep the driver's error as its cause. */
export function redactedError(error: unknown, url: string): MementoError {
  if (error instanceof MementoError) return error;
  const code = errorCode(error) ?? "";
  const message = error instanceof Error ? error.message : String(error);
  if (/^(?:57014|55P03)$/.test(code) || /timeout/.test(message)) return tooSlow();
  if (code === "ERR_INVALID_URL" || error instanceof URIError) return malformedUrl();
  if (/^Connection terminated|not queryable/.test(message))
    return postgresError("PostgreSQL cannot be reached", CHECK_SERVER);
  if (message.startsWith("SASL")) return postgresError("PostgreSQL refused the login", CHECK_URL);
  if (message.includes("does not support SSL"))
    return postgresError("PostgreSQL offers no TLS", "Switch it on there, or take sslmode out of the URL.");
  if ((error as NodeJS.ErrnoException | undefined)?.syscall === "open")
    return postgresError("A certificate or key that the URL names cannot be read", CHECK_URL);
  const known = KNOWN.find(([codes]) => codes.test(code));
  return known
    ? postgresError(known[1], known[2])
    : postgresError(`PostgreSQL failed: ${withoutUrl(message, url)}`, "Run `memento doctor`.");
}

export const missingUrl = (): MementoError =>
  postgresError(`${URL_VARIABLE} is not set`, "Export it in the shell that starts Memento and Claude Code.");

export const malformedUrl = (): MementoError =>
  postgresError(
    `${URL_VARIABLE} is not a PostgreSQL URL`,
    "Write it like postgres://user@host/database, with any signs in a password percent-encoded.",
  );
