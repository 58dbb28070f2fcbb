import { oneLine } from "../core/text.js";
import { parseFrontmatter } from "./frontmatter.js";
import { setProperties } from "./set-properties.js";

/**
 * The kind says who raised a doubt, and so may lift it. One that a person typed has no kind, and stays until they lift
 * it.
 */
export type DoubtKind = "code" | "branch" | "sources";

const KIND = /^(?:code|branch|sources): /;
/** These doubts come from the repository, so a session that works there can answer them. */
const ABOUT_CODE = /^(?:code|branch): /;

function entriesIn(value: unknown): string[] {
  const texts = [value].flat().filter((entry) => typeof entry === "string");
  return texts.map(oneLine).filter((entry) => !/^(?:|false|no|null|~)$/i.test(entry));
}

/** `value` is the content of a `doubtful` property. */
export function reasonsIn(value: unknown): string[] {
  return entriesIn(value).map((entry) => (/^(?:true|yes)$/i.test(entry) ? "marked by hand" : entry.replace(KIND, "")));
}

/** `value` is the content of `doubtful` or `dismissed`. */
export const reasonsOfKind = (value: unknown, kind: DoubtKind): string[] =>
  entriesIn(value).flatMap((entry) => (entry.startsWith(`${kind}: `) ? entry.slice(kind.length + 2) : []));

/** The result is false for a note without doubts, and for one that the person doubts too. */
export function isDoubtedOnlyByCode(text: string): boolean {
  const entries = entriesIn(parseFrontmatter(text).properties.doubtful);
  return entries.length > 0 && entries.every((entry) => ABOUT_CODE.test(entry));
}

const orNone = (entries: string[]): string[] | null => (entries.length > 0 ? entries : null);
const sameEntries = (a: string[], b: string[]): boolean => a.length === b.length && a.every((one) => b.includes(one));

/**
 * `reasons` replace the note's doubts of that kind. A reason that the person dismissed is not raised again while it
 * lasts. A note whose frontmatter is broken stays as it is.
 */
export function withDoubts(text: string, kind: DoubtKind, reasons: string[], now = new Date()): string {
  const { properties, problem } = parseFrontmatter(text);
  if (problem) return text;
  const isOthers = (entry: string): boolean => !entry.startsWith(`${kind}: `);
  const found = [...new Set(reasons.map((reason) => `${kind}: ${oneLine(reason)}`))];
  const [before, wereDismissed] = [entriesIn(properties.doubtful), entriesIn(properties.dismissed)];
  const dismissed = wereDismissed.filter((entry) => isOthers(entry) || found.includes(entry));
  const doubts = [...before.filter(isOthers), ...found.filter((entry) => !dismissed.includes(entry))];
  if (sameEntries(doubts, before) && sameEntries(dismissed, wereDismissed)) return text;
  const since = doubts.length === 0 ? null : before.length === 0 ? now : undefined;
  return setProperties(text, { doubtful: orNone(doubts), "doubtful-since": since, dismissed: orNone(dismissed) });
}

/** The person has approved the note in spite of its doubts. */
export function withDoubtsDismissed(text: string): string {
  const { properties } = parseFrontmatter(text);
  const ours = entriesIn(properties.doubtful).filter((entry) => KIND.test(entry));
  const dismissed = ours.length > 0 ? [...new Set([...entriesIn(properties.dismissed), ...ours])] : undefined;
  return setProperties(text, { doubtful: null, "doubtful-since": null, dismissed });
}

/**
 * A session has answered the doubts about the code, so they are not raised again. Any other doubt stays: one about a
 * branch that is gone ends only when its code is found.
 */
export function withDoubtsSettled(text: string): string {
  const { properties, problem } = parseFrontmatter(text);
  const doubts = entriesIn(properties.doubtful);
  const settled = doubts.filter((entry) => entry.startsWith("code: "));
  if (problem || settled.length === 0) return text;
  const rest = doubts.filter((entry) => !settled.includes(entry));
  return setProperties(text, {
    doubtful: orNone(rest),
    "doubtful-since": rest.length > 0 ? undefined : null,
    dismissed: [...new Set([...entriesIn(properties.dismissed), ...settled])],
  });
}
