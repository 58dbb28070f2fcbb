import type { Strength } from "./names.js";
import { isPlaceholder } from "./placeholders.js";
import { isCommitOrUuid, looksRandom } from "./randomness.js";
import type { Value } from "./values.js";

export interface Assignment {
  /** This holds a little of the text before the name. */
  before: string;
  name: string;
  strength: Strength;
  separator: string;
  value: Value;
  /** This holds a little of the text after the value. */
  after: string;
}

export const LOCATION =
  /^(?:[a-z][a-z+]{1,20}:\/\/|arn:|~\/|\.{1,2}\/|\/[a-z.][a-z\d_.-]*(?:\/[\w.-]+)*\/?$|\/(?:Users|Volumes)\/|[A-Z]:\\)|\.(?:pem|key|json|txt|ya?ml|[jt]sx?|md)$/;
const ENVIRONMENT_NAME = /^[A-Z][A-Z0-9_]*$/;
const CONSTANT = /^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$/;
const IDENTIFIER = /^[A-Za-z_-]+[?!]?$/;
const CALL_OR_INDEX = /^(?:[!&*@:]{0,2}[A-Za-z_][\w$.?!:>-]*)?[([<][\w$.?!:,&*/=()[\]{}<>-]*$/;
const MEMBER = /^[!&*@:]{0,2}[A-Za-z_]\w*(?:(?:[?!]?\.|::|->)#?[A-Za-z_]\w*)+!?$/;
const SIGIL_OR_PATTERN = /^[!&*@:]{1,2}[A-Za-z_]+$|^\/[\^([]/;
const TYPE =
  /^(?:str|text|bytes?|char|varchar|int|integer|number|bool|boolean|any|unknown|never|void|object|symbol|await|new|[uif]\d{1,3}|u?int\d{1,2}(?:array)?)$/i;
const CREDENTIAL_WORD = /pass|pw|secret|token|key|cred|hash/i;
const LINE_START = /(?:^|[\n\v])[\s\d→>+#-]*$/;
const LINE_END = /^(?:[\r\n\v]|$| +#|\\?")/;

/** A credential must be told from the code, types and wording that follow the same names. */
export function isAssignedSecret(assignment: Assignment): boolean {
  const { name, strength, separator, value } = assignment;
  // Anywhere else this value is a placeholder; here it is the weakest password of all.
  if (value.text === "password" && strength === "password" && isShell(assignment)) return true;
  if (isPlaceholder(value.text) || LOCATION.test(value.text)) return false;
  // `NAME= command` sets nothing, and in `"Password: " + x` the quote closes a string.
  if ((separator.startsWith("= ") && !value.quoted) || /^[\s,;)]/.test(value.text)) return false;
  // A test runner prints its verdict or a test's name, and then a colon.
  if ((name === "PASS" || (/^Test[A-Z]/.test(name) && isCommitOrUuid(value.text))) && separator.startsWith(":"))
    return false;
  if (strength === "hint") return isHintedSecret(assignment);
  if (CONSTANT.test(value.text) && CREDENTIAL_WORD.test(value.text) && !isShell(assignment)) return false;
  return value.quoted ? isSecretString(assignment) : isSecretWord(assignment);
}

function isShell({ name, separator }: Assignment): boolean {
  return separator === "=" && ENVIRONMENT_NAME.test(name);
}

function isHintedSecret({ before, name, separator, value: { text } }: Assignment): boolean {
  if (!looksRandom(text) || /cache/i.test(before)) return false;
  // A signature grants access only in a signed URL.
  if (/sig(?:nature)?$/i.test(name)) return separator === "=";
  return !isCommitOrUuid(text) || (ENVIRONMENT_NAME.test(name) && name.endsWith("_KEY"));
}

function isSecretString({ before, name, strength, separator, value: { text } }: Assignment): boolean {
  const isTernaryBranch = /\? ["']$/.test(before);
  if (isTernaryBranch || /typeof $/.test(before) || text.includes("${")) return false;
  // In `scrypt("password", "salt")` the first argument is not a name.
  if (/^["'],\s?$/.test(separator) && /^[a-z]+$/.test(name + text)) return false;
  const isMessage = /password|passphrase|required|must|invalid|incorrect|enter |[.:]\s*$/i;
  if (/\s/.test(text)) return strength === "password" && !isMessage.test(text);
  // `ACCESS_TOKEN: "access_token"` names a field.
  if (squash(name) === squash(text)) return text === "secret";
  if (strength === "credential" && squash(name).endsWith(squash(text))) return false;
  return strength === "password" || isKeyLike(name, text);
}

function isSecretWord(assignment: Assignment): boolean {
  const { name, strength, value } = assignment;
  const { text } = value;
  if (TYPE.test(text) || isCode(text, isShell(assignment))) return false;
  if (isShell(assignment)) return strength === "password" || isKeyLike(name, text);
  if (!IDENTIFIER.test(text)) return strength === "password" ? text.length >= 4 : isKeyLike(name, text);
  if (looksRandom(text) && !CREDENTIAL_WORD.test(text)) return true;
  return strength === "password" && isPasswordInSettings(assignment);
}

/** Passwords hold dots and brackets too. Digits give them away, and so does a shell, where no `a.b` is evaluated. */
export function isCode(text: string, inShell: boolean): boolean {
  if (/^(?:process\.env|import\.meta|os\.|self\.|this\.)/.test(text)) return true;
  if (CALL_OR_INDEX.test(text)) return !(inShell ? /\d/ : /[([<][^\d]*\d+[A-Za-z]/).test(text);
  if (inShell) return false;
  if (MEMBER.test(text)) return !/\d[^.]*$/.test(text) || /\.password\d$|\.[A-Z][A-Z\d]*_[A-Z\d_]+$/.test(text);
  return SIGIL_OR_PATTERN.test(text);
}

/** A bare word is a password in a settings file, a connection string or next to a user's name, and a variable in code. */
function isPasswordInSettings({ before, name, separator, value: { text }, after }: Assignment): boolean {
  if (ENVIRONMENT_NAME.test(name) && separator.startsWith(":")) return LINE_END.test(after);
  if (separator === ">" || separator.includes("value") || name.startsWith("--")) return true;
  const isPhrase = /^(?:my|super|top)[a-z]+$|^secret$|[a-z]-[a-z]/.test(text);
  if (CREDENTIAL_WORD.test(text) && !isPhrase) return false;
  if (separator === "=") return !/^[,)]/.test(after) && !/(?:\(|, )$/.test(before);
  if (text.length < 4 || /^(?:this|self)\./.test(name)) return false;
  if (/(?:user(?:name)?|login): \S+ (?:\/ |and )?$/i.test(before)) return !/^ ?[,})]/.test(after);
  return /^[a-z-]+$/.test(text) && LINE_START.test(before) && LINE_END.test(after);
}

/** Short of looking random, a key has letters and digits, or a name that leaves no doubt. */
function isKeyLike(name: string, text: string): boolean {
  // A value such as `sk-` is only a prefix, to which code adds the rest.
  if (text.length < 6 || /^[a-z_-]+[-_]$/.test(text)) return false;
  const leavesNoDoubt = /(?:api|access|auth|refresh|bot)[-_]?(?:key|token)$/i.test(name) || ENVIRONMENT_NAME.test(name);
  if (/^[\d_.,]+$/.test(text)) return leavesNoDoubt && text.length >= 8;
  return leavesNoDoubt || /\d/.test(text) || looksRandom(text);
}

function squash(text: string): string {
  return text.toLowerCase().replace(/[-_.]/g, "");
}
