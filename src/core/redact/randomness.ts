const KEY_ALPHABET = /^[\w+/=.~:-]+$/;
const HEX = /^[0-9a-f-]+$/i;
const WORD = /[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z])/g;

/**
 * Whether a value looks generated. Entropy alone cannot tell at these lengths, since a long identifier has as much as
 * a key; what tells is how little of the value is made of words.
 */
export function looksRandom(value: string): boolean {
  if (value.length < 16 || !KEY_ALPHABET.test(value) || new Set(value.slice(0, 64)).size < 8) return false;
  if (HEX.test(value)) return /[a-f]/i.test(value);
  const words = (value.match(WORD) ?? []).filter((word) => /[aeiouy]/i.test(word) && word.length <= 14);
  const unexplained = value.replace(/[^A-Za-z0-9]/g, "").length - words.join("").length;
  const mixed = Number(/\d/.test(value)) + Number(/[a-z]/.test(value)) + Number(/[A-Z]/.test(value)) >= 2;
  return mixed && /[A-Za-z0-9]{10}/.test(value) && unexplained >= Math.min(value.length * 0.35, 24);
}
