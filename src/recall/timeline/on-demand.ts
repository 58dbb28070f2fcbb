import type { answerPastWork } from "./past-work.js";

/** A longer prompt is a task, whatever it asks in passing. */
const LONGEST_QUESTION = 500;
/** Each question about past work names or implies a time, or names a stand-up. Any other prompt costs only this test. */
const NAMES_TIME =
  /days?\b|week|month|sprint|night|morning|afternoon|lately|recently|been |working on|(?:last|previous) (?:time|session)|(?:in|since|during) (?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)|\d-\d\d-\d|stand[ -]?up/i;
const ASKS = /what|which|where|timeline|my work|sessions|sum|recap|list|overview|catch|stand[ -]?up|weekly/i;

/** The code that answers "what did I do last week?" is loaded only for a prompt that may ask that. */
export async function loadPastWork(prompt: string): Promise<typeof answerPastWork | undefined> {
  if (prompt.length > LONGEST_QUESTION || !NAMES_TIME.test(prompt) || !ASKS.test(prompt)) return undefined;
  return (await import("./past-work.js")).answerPastWork;
}
