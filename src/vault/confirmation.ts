import { localDay } from "../core/time.js";
import { readDate } from "./dates.js";
import { parseFrontmatter } from "./frontmatter.js";
import { type Note, parseNote } from "./note.js";
import { asBlockQuote } from "./note-text.js";
import { findSection, lineEndOf } from "./sections.js";
import { setProperties } from "./set-properties.js";

const MAX_CERTAINTY = 5;
/** No session has seen a pattern whole. */
export const MAX_PATTERN_CERTAINTY = 3;
const UNSTATED_CERTAINTY = 2;
const CONFIRMED_CERTAINTY = 3;
const SHIPPED_CERTAINTY = 4;
/** A note that is confirmed every week must not grow without end. */
const QUOTED_CONFIRMATIONS = 10;

/** A confirmation is a label that names the session, and the one quote below it. */
const CONFIRMATION =
  /(?:\r?\n){1,2}Confirmed on [\d-]+\. <!-- session (\S+?)(, certainty raised)? -->[ \t]*(?:\r?\n(?:\r?\n>.*)+)?/g;

/** The line names its session itself, since release 0.2.0 takes out a confirmation and leaves what follows it. */
const DETAIL = /(?:\r?\n){1,2}New detail: (.*) <!-- session (\S+) -->[ \t]*/g;

export interface Confirmation {
  sessionId: string;
  time: number;
  /** The quote is redacted, and safe as Markdown. */
  quote?: string;
  /** The session showed this besides. It is one line, redacted and safe as Markdown. */
  detail?: string;
  /** The session's evidence alone earns this certainty. */
  certainty?: number;
}

export const asMarker = (sessionId: string): string => sessionId.replace(/[^\w.-]|-(?=-)/g, "_");

export function addToEvidence(text: string, block: string): string {
  const lineEnd = lineEndOf(text);
  const section = findSection(text, "Evidence");
  const related = findSection(text, "Related");
  const end = section?.end ?? (related ? text.lastIndexOf("\n", related.start - 1) + 1 : text.length);
  const at = text.slice(0, end).trimEnd().length;
  const added = `\n\n${section ? "" : "## Evidence\n\n"}${block}`.replaceAll("\n", lineEnd);
  return text.slice(0, at) + added + (text.slice(at) || lineEnd);
}

/** A person's own scale, such as `high` or `0.8`, is not ours to overwrite. */
export function hasOwnScale(text: string): boolean {
  return Object.entries(parseFrontmatter(text).properties).some(
    ([key, value]) => key.toLowerCase() === "certainty" && !/^(?:[1-5]|null|~|)$/.test(String(value ?? "")),
  );
}

/** A note is established once it has shipped, and two later sessions have confirmed it by more than reading. */
function ceilingOf({ source, certainty = 0, confirmedBy }: Note, earned: number): number {
  if (source === "inception") return Math.min(earned, MAX_PATTERN_CERTAINTY);
  const isEstablished = certainty >= SHIPPED_CERTAINTY && confirmedBy.length > 0 && earned >= CONFIRMED_CERTAINTY;
  return isEstablished ? MAX_CERTAINTY : Math.min(earned, SHIPPED_CERTAINTY);
}

/**
 * The note gains another session's evidence, and one step of certainty if that evidence earns it. A session counts once,
 * and the note's own never does.
 */
export function withConfirmation(text: string, confirmation: Confirmation): string {
  const { sessionId, time, quote, detail, certainty: earned = CONFIRMED_CERTAINTY } = confirmation;
  const note = parseNote("", text);
  if (parseFrontmatter(text).problem || note.sessionId === sessionId || note.confirmedBy.includes(sessionId))
    return text;
  const certainty = note.certainty ?? UNSTATED_CERTAINTY;
  const isRaised = !hasOwnScale(text) && certainty < ceilingOf(note, earned);
  const block = [
    `Confirmed on ${localDay(time)}. <!-- session ${asMarker(sessionId)}${isRaised ? ", certainty raised" : ""} -->`,
    quote && asBlockQuote(quote),
    detail && `New detail: ${detail} <!-- session ${asMarker(sessionId)} -->`,
  ];
  const isQuoted = isRaised || detail || note.confirmedBy.length < QUOTED_CONFIRMATIONS;
  return setProperties(isQuoted ? addToEvidence(text, block.filter(Boolean).join("\n\n")) : text, {
    certainty: isRaised ? certainty + 1 : undefined,
    "confirmed-by": [...note.confirmedBy, sessionId],
  });
}

export const detailsIn = (text: string): { sessionId: string; detail: string }[] =>
  [...text.matchAll(DETAIL)].map(([, detail = "", sessionId = ""]) => ({ sessionId, detail }));

/** The result is the day of the latest confirmation that the note quotes. */
export function lastConfirmed(text: string): number | undefined {
  const days = text.match(CONFIRMATION)?.map((block) => /[\d-]+/.exec(block)?.[0] ?? "");
  const time = readDate(days?.sort().at(-1) ?? "");
  return typeof time === "number" ? time : undefined;
}

/** The result is the label and the quote that this session added. */
export function confirmationText(text: string, sessionId: string): string {
  return [...text.matchAll(CONFIRMATION)].find(([, session]) => session === asMarker(sessionId))?.[0] ?? "";
}

/** This undoes what `withConfirmation` added for that session. */
export function withoutConfirmation(text: string, sessionId: string): string {
  const note = parseNote("", text);
  let wasRaised = false;
  const withoutDetail = text.replace(DETAIL, (whole, _detail, session) =>
    session === asMarker(sessionId) ? "" : whole,
  );
  const rest = withoutDetail.replace(CONFIRMATION, (whole, session: string, raised?: string) => {
    if (session !== asMarker(sessionId)) return whole;
    wasRaised ||= raised !== undefined;
    return "";
  });
  if (parseFrontmatter(text).problem || !note.confirmedBy.includes(sessionId)) return rest;
  const others = note.confirmedBy.filter((id) => id !== sessionId);
  return setProperties(rest, {
    certainty: wasRaised && note.certainty ? Math.max(1, note.certainty - 1) : undefined,
    "confirmed-by": others.length > 0 ? others : null,
  });
}
