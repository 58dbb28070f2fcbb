const KEY_ALPHABET = /^[\w+/=.~:%-]+$/;
const HEX = /^[0-9a-f-]+$/i;
const WORD = /[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z])/g;
const PRONOUNCEABLE = /^(?!.*[^aeiouy]{5})(?=.*[aeiouy]).{3,14}$/i;
const KINDS = [/\d/, /[a-z]/, /[A-Z]/];
const MIN_DIFFERENT = 7;
const COMMIT_OR_UUID = /^(?:[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$/i;

/**
 * Entropy alone cannot tell a generated value at these lengths, since a long identifier has as much as a key. What
 * tells is how little of the value is made of words.
 */
export function looksRandom(whole: string): boolean {
  const value = whole.slice(0, 256);
  if (value.length < 16 || !KEY_ALPHABET.test(value) || !isVaried(value)) return false;
  if (HEX.test(value)) return /[a-f]/i.test(value);
  if (!/[A-Za-z0-9]{8}/.test(value) || KINDS.filter((kind) => kind.test(value)).length < 2) return false;
  // A cache key or a file name strings words together with a hash.
  if (value.split(/[-_/.:]/).filter((part) => /^[a-z]{3,}$/.test(part)).length >= 3) return false;
  const inWords = (value.match(WORD) ?? []).filter((word) => PRONOUNCEABLE.test(word)).join("").length;
  const unexplained = value.replace(/[^A-Za-z0-9]/g, "").length - inWords;
  const share = /\d/.test(value) ? 0.3 : 0.4;
  return unexplained >= Math.min(value.length * share, 24);
}

function isVaried(value: string): boolean {
  let different = "";
  for (let at = 0; at < value.length && different.length < MIN_DIFFERENT; at++) {
    if (!different.includes(value.charAt(at))) different += value.charAt(at);
  }
  return different.length === MIN_DIFFERENT;
}

/** These look random but are mostly public, so only the name of a credential makes one a secret. */
export function isCommitOrUuid(value: string): boolean {
  return COMMIT_OR_UUID.test(value);
}
