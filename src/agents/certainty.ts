import type { Authority } from "./authority.js";
import type { DigestPart } from "./digest-part.js";

export const OBSERVED = 2;
export const CONFIRMED = 3;
const SHIPPED = 4;
const ESTABLISHED = 5;

/** Passing tests and a commit prove what the session changed, and nothing about the code that it only read. */
function isShipped({ testsPass, committed, files, edited }: DigestPart, about: string[]): boolean {
  // A digest that release 0.2.0 left in the queue does not say what was edited.
  if (!edited) return testsPass || committed;
  const touched = about.filter((file) => files.includes(file));
  const isOnlyRead = touched.length > 0 && !touched.some((file) => edited.includes(file));
  return !isOnlyRead && (committed || (testsPass && edited.length > 0));
}

/**
 * The model's certainty stands only as far as the session bears it out. The highest needs the person to say that a thing
 * has long held. `about` lists the note's files.
 */
export function earnedCertainty(claimed: number, part: DigestPart, about: string[], { voice }: Authority): number {
  return Math.min(claimed, isShipped(part, about) ? (voice === "user" ? ESTABLISHED : SHIPPED) : CONFIRMED);
}
