/**
 * Strength is how much a name says about its value. With `password`, any literal is a secret, even a word. A
 * `credential` is a key or token, though parsers and models have tokens too. With `hint`, only a value that looks
 * random is a secret.
 */
export type Strength = "password" | "credential" | "hint";

/** Every name that has a strength holds one of these. */
export const NAME_STEM = /pass|pwd?|secret|token|key|cred|auth|salt|sig|psk|session|hmac/i;

const QUALIFIER =
  /(?:_(?:\d+|v\d|value|str|string|base|b64|base64|hex|prod|production|dev|staging|test|live|old|new|confirmation))+$/;
const PASSWORD =
  /(?:passw(?:or)?d|pass_?phrase|passcode|secret|secret_?key|[a-z]_(?:pwd|pw)|(?:^|_)psk|(?:ssh|require|store|key)pass|masterauth)$/;
const SERVICE_PASS =
  /(?:^|_)(?:db|database|pg|mysql|redis|mongo|smtp|mail|email|ftp|ssh|admin|root|user|auth|proxy|default|login|ldap|wifi)_?pass$/;
const CREDENTIAL =
  /(?:token|credentials?|creds|(?:^|_)(?:pass|pwd|pw)|(?:api|access|private|signing|encryption|master|auth|app|account|client|licen[cs]e|subscription|service|role|admin|deploy|shared)_?key)$/;
const HINT =
  /(?:^|_)(?:password|secrets?|tokens?|key|api_?keys?|auth|salt|sig|signature|hmac)(?:_|$)|(?:^|_)session$|sessid$/;
const NOT_SECRET =
  /_(?:ids?|uuid|url|uri|path|file|dir|name|type|sha|commit|address|fingerprint|arn)$|(?:^|_)(?:public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|object|page)_?(?:key|token)/;

/**
 * `DB_PASSWORD`, `dbPassword` and `db.password` are judged alike, mostly by the last word, so `password_file` is not a
 * password.
 */
export function strengthOf(name: string): Strength | undefined {
  if (!NAME_STEM.test(name)) return undefined;
  const words = name
    .replace(/([a-z])(?=[A-Z\d])/g, "$1_")
    .replace(/([A-Z])(?=\d+$)/, "$1_")
    .replace(/[.-]/g, "_")
    .toLowerCase()
    .replace("_base_64", "_base64")
    .replace(QUALIFIER, "");
  if (NOT_SECRET.test(words)) return undefined;
  if (PASSWORD.test(words) || SERVICE_PASS.test(words)) return "password";
  if (CREDENTIAL.test(words)) return "credential";
  return HINT.test(words) ? "hint" : undefined;
}
