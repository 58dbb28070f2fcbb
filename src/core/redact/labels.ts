import { type Strength, strengthOf } from "./names.js";
import { matchesOf } from "./scan.js";
import { isId, Shape, shapeOf } from "./shapes.js";
import { FOREIGN_NAME, inEnglish } from "./translations.js";

/** A label mentions a secret by name, in any language: `DB_PASSWORD`, "API key", "Passwort". */
export interface Label {
  start: number;
  end: number;
  /** The name is as it was written, without the word before it. */
  name: string;
  strength: Strength;
  isForeign: boolean;
}

/** Vaguer names, such as `auth` and `session`, count only in an assignment. */
const STEM = /pass|pw|psk|secret|token|key|cred/i;
const LABEL = new RegExp(
  String.raw`(?:${FOREIGN_NAME}|${STEM.source})(?:[\w.-]{0,40}[a-z\d])?(?: (?:d[e'’]|da|de la)? ?API\b)?`,
  "gi",
);
const NAME_CHARACTER = /[\w.-]/;
const MAX_NAME_START = 60;
/** Tests, files and the words of test runners are named after secrets too. */
const NO_LABEL = /^(?:Test[A-Z_]|test_|pass$|PASS$|Pass$|user\.signingkey)|\.(?:[jt]sx?|go|py|rb|rs|java|md)$/;

/** After one of these words, what follows is about the secret and is not the secret. */
export const OTHER_SUBJECT =
  /(?:^|[^a-z])(?:ids?|uuid|sha\d*|hash(?:e[sd])?|commit(?:s|ted)?|checksum|digest|fingerprint|version|branch|public)(?![a-z])/i;

/** The phrase is a heading or a name of several words, such as "Password (staging)" or "API key for Stripe". */
export function strengthOfPhrase(phrase: string): Strength | undefined {
  if (phrase.length > 80) return undefined;
  const english = inEnglish(phrase);
  // Other languages put the noun first, so its place says nothing.
  return english !== phrase && english.includes("password") ? "password" : strengthInEnglish(english);
}

function strengthInEnglish(phrase: string): Strength | undefined {
  if (!STEM.test(phrase)) return undefined;
  const words = phrase.replace(/\([^()]*\)| (?:for|of) .*/gi, "").match(/[A-Za-z\d]+/g) ?? [];
  const name = words.join("_").replace(/(key|token)_(?:[a-z]{1,2}_){0,2}(api)$/i, "$2_$1");
  // A secret, with nothing more said, is as often the name of an entry in a store.
  if (/^secret$/i.test(name)) return "credential";
  return /^pw$/i.test(name) ? "password" : strengthOf(name);
}

export function findLabels(text: string): Label[] {
  const labels: Label[] = [];
  for (const match of matchesOf(text, LABEL)) {
    const end = match.index + match[0].length;
    let start = match.index;
    while (match.index - start < MAX_NAME_START && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    const name = text.slice(start, end);
    const isForeign = match.slice(1).some(Boolean);
    const own = NO_LABEL.test(name) ? undefined : (isForeign ? strengthOfPhrase : strengthInEnglish)(name);
    if (!own) continue;
    const isVague = own === "hint" && (isForeign || /^key$/i.test(name));
    const wordBefore = isVague && /[A-Za-z]+ $/.exec(text.slice(Math.max(0, start - 16), start))?.[0];
    const strength = wordBefore ? strengthOfPhrase(wordBefore + name) : own;
    if (strength) labels.push({ start, end, name, strength, isForeign });
  }
  return labels;
}

const ASKED: Readonly<Record<"direct" | "near", Readonly<Record<Strength, Shape>>>> = {
  direct: { password: Shape.weak, credential: Shape.strong, hint: Shape.random },
  near: { password: Shape.strong, credential: Shape.random, hint: Shape.random },
};

/**
 * `value` fits if it is the secret that a label names. `place` says whether it is given to the label directly or only
 * stands near it.
 */
export function fitsLabel(strength: Strength, value: string, place: "direct" | "near"): boolean {
  // Most values are words of a sentence, and a short one has no shape that a label asks for.
  if (/^[A-Z]?[a-z]{0,9}$/.test(value)) return false;
  const shape = shapeOf(value);
  if (isId(value)) return place === "direct" && strength !== "hint" && shape === Shape.weak;
  return shape >= ASKED[place][strength];
}
