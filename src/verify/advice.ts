import { escapeRegExp } from "../checkout/identifiers.js";

/*
 * These patterns are for notes that do not say what they depend on, and cover English. Each needs the name to be the very
 * object of the advice: "`pay()` is not idempotent, so never retry it" advises nothing against `pay()`.
 */

const USE = "(?:us(?:e|ing)|call(?:ing)?|import(?:ing)?|add(?:ing)?|rely(?:ing)? on|reach for|bring back|reintroduce)";
const AGAINST = `(?:never|not|don['’]t|stop|no longer) ${USE}|avoid(?: ${USE})?`;
const REJECTED = String.raw`(?:instead of|rather than|in place of)(?: ${USE}| with)?|(?:,|and|but) (?:not|never)(?: with)?|\bprefer\b[^.;]{1,80} (?:over|to)|replace|(?:move|migrate|switch)(?: away)? (?:from|off)`;
/** "Never call `post()` from the event loop" tells how to use it. */
const CONDITION =
  /^ (?:from|in|inside|within|outside|before|after|during|while|when|until|unless|with|without|twice|directly|on)\b/i;

/** `isOwn` says that the note's file declared the name, where it might merely have used it. */
export function advisesAgainst(text: string, word: string, isOwn: boolean): boolean {
  const plain = text.replace(/[`*\\]/g, "");
  const name = String.raw`(?:[\w$@/-]+(?:\.|::|#|/))*-{0,2}(?<!\w)${escapeRegExp(word)}(?!\w)(?:\([^()\n]*\))?`;
  const listed = String.raw`(?: the)?(?: old| legacy| deprecated| raw| plain| bare)? (?:[\w.()]+(?:,| or| nor) ){0,3}${name}`;
  const has = (pattern: string): boolean => new RegExp(pattern, "i").test(plain);
  const forbidden = [...plain.matchAll(new RegExp(String.raw`\b(?:${AGAINST})${listed}(.{0,12})`, "gi"))];
  return (
    forbidden.some(([, rest = ""]) => !isOwn || !CONDITION.test(rest)) ||
    has(`(?:${REJECTED})${listed}`) ||
    has(
      `${name} (?:is (?:deprecated|banned|obsolete)|(?:must|should) (?:not|never) be used|(?:must|should) be (?:removed|replaced))`,
    ) ||
    has(
      String.raw`(?:^|\n|[.!?] )${name}[^\n]{0,200}?[.;:,] (?:so )?use (?:(?!${escapeRegExp(word)})[^\n]){1,80} instead(?! of)`,
    )
  );
}
