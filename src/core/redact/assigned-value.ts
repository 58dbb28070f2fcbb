import type { Strength } from "./names.js";
import { isPlaceholder } from "./placeholders.js";
import { looksRandom } from "./randomness.js";
import type { Value } from "./values.js";

export interface Assignment {
  /** A little of the text before the name. */
  before: string;
  name: string;
  strength: Strength;
  separator: string;
  value: Value;
  /** A little of the text after the value. */
  after: string;
}

const LOCATION =
  /^(?:[a-z][a-z+]{1,20}:\/\/|~\/|\.{1,2}\/|\/[a-z.][\w.-]*(?:\/[\w.-]+)*\/?$|\/(?:Users|Volumes)\/|[A-Z]:\\)|\.(?:pem|key|json|txt|ya?ml|[jt]sx?|md)$/;
const COMMIT_OR_UUID = /^(?:[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$/i;
const VARIABLE_NAME = /^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$/;
const ENVIRONMENT_NAME = /^[A-Z][A-Z0-9_]*$/;
const EXPRESSION = /^[!&*@:]{0,2}[A-Za-z_][\w$]*(?:[([<]|(?:[?!]?\.|::|->)[A-Za-z_#(])|^[([]|^[!&*@:][A-Za-z_]+$|^\/\^/;
const IDENTIFIER = /^[A-Za-z_-]+[?!]?$/;
const TYPE =
  /^(?:str|text|bytes?|char|varchar|int|integer|number|bool|boolean|any|unknown|never|void|object|symbol|await|new|[uif]\d{1,3}|u?int\d{1,2}(?:array)?)$/i;
const CREDENTIAL_WORD = /pass|pw|secret|token|key|cred|hash/i;
const LINE_START = /(?:^|[\n\v])[\s\d→>+#-]*$/;
const LINE_END = /^(?:[\r\n\v]|$| +#|\\?")/;

/** Tells a credential from the code, types and wording that follow the same names. */
export function isAssignedSecret(assignment: Assignment): boolean {
  const { name, strength, separator, value } = assignment;
  if (isPlaceholder(value.text) || LOCATION.test(value.text)) return false;
  // `NAME= command` sets nothing, and in `"Password: " + x` the quote closes a string.
  if ((/^= /.test(separator) && !value.quoted) || /^[\s,;)]/.test(value.text)) return false;
  if (strength === "hint") {
    const isKeyVariable = ENVIRONMENT_NAME.test(name) && name.endsWith("_KEY");
    return looksRandom(value.text) && (isKeyVariable || !COMMIT_OR_UUID.test(value.text));
  }
  if (VARIABLE_NAME.test(value.text) && CREDENTIAL_WORD.test(value.text)) return false;
  return value.quoted ? isSecretString(assignment) : isSecretWord(assignment);
}

function isSecretString({ before, name, strength, value: { text } }: Assignment): boolean {
  // `shown ? "password" : "text"`
  if (/\? ["']$/.test(before) || text.includes("${")) return false;
  if (/\s/.test(text))
    return strength === "password" && !/pass|secret|required|must|invalid|enter |[.:]\s*$/i.test(text);
  if (squash(name).endsWith(squash(text)) && !ENVIRONMENT_NAME.test(name)) return squash(text) === "secret";
  return strength === "password" || isKeyLike(name, text);
}

function isSecretWord({ before, name, strength, separator, value: { text }, after }: Assignment): boolean {
  if (TYPE.test(text)) return false;
  const isShell = separator === "=" && ENVIRONMENT_NAME.test(name);
  if (EXPRESSION.test(text)) {
    const isCall = /[([]/.test(text) && /^(?:[)\]"'`,\s\\]|$)/.test(after) && !/\d[^)\]]*$/.test(text);
    if (isCall || /^(?:process|os|import|env|ENV|self|this|config|settings)\b/.test(text)) return false;
    return isShell || (looksRandom(text) && /\d/.test(text));
  }
  if (isShell) return strength === "password" || isKeyLike(name, text);
  if (strength === "credential") return looksRandom(text) || (!IDENTIFIER.test(text) && isKeyLike(name, text));
  if (!IDENTIFIER.test(text)) return text.length >= 4;
  if (looksRandom(text) && !CREDENTIAL_WORD.test(text)) return true;

  // A bare word is a password in a settings file or a connection string, and a variable in code.
  if (ENVIRONMENT_NAME.test(name) && separator.startsWith(":")) return LINE_END.test(after);
  if (CREDENTIAL_WORD.test(text) && !/^(?:super|top|my)?secret$/.test(text)) return false;
  if (separator === "=") return !/^[,)]/.test(after) && !/\($/.test(before);
  if (separator === ">") return true;
  return /^[a-z-]{4,}$/.test(text) && LINE_START.test(before) && LINE_END.test(after) && !name.startsWith("this.");
}

/** Short of looking random, a key has letters and digits, or a name that leaves no doubt. */
function isKeyLike(name: string, text: string): boolean {
  if (text.length < 6) return false;
  const isPlainlyCredential =
    /(?:api|access|auth|refresh|bot)[-_]?(?:key|token)$/i.test(name) || ENVIRONMENT_NAME.test(name);
  if (/^[\d_.,]+$/.test(text)) return isPlainlyCredential && text.length >= 8;
  return isPlainlyCredential || /\d/.test(text) || looksRandom(text);
}

function squash(text: string): string {
  return text.toLowerCase().replace(/[-_.]/g, "");
}
