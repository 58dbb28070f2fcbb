import { isObject } from "../core/files.js";

/** Quotation marks, as in ‹mot›, close with a mark of their own. */
const ESCAPED_TAG = /‹(?=\s{0,20}\/?\s{0,20}[a-z_]+\b[^‹›<>\n]{0,200}>)/gi;

/** A prompt shows `/home/<user>` as `/home/‹user>`, and the model copies that. Each text of its answer gets the `<` back. */
export function restoreTags(answer: unknown): unknown {
  if (typeof answer === "string") return answer.replace(ESCAPED_TAG, "<");
  if (Array.isArray(answer)) return answer.map(restoreTags);
  if (!isObject(answer)) return answer;
  return Object.fromEntries(Object.entries(answer).map(([key, value]) => [key, restoreTags(value)]));
}
