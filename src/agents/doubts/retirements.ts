import { quoteFinder } from "../../archive/quotes.js";
import { isObject } from "../../core/files.js";
import { redact } from "../../core/redact/redact.js";
import type { Retirement } from "../../vault/archive-mark.js";
import { parseDraft } from "../../vault/draft.js";
import { authorityOf, mayReplace } from "../authority.js";
import type { DistilContext } from "../distil-context.js";
import { namedNote } from "../similar-notes.js";
import { speakersOf } from "../speakers.js";
import { touchedDoubtfulNotes } from "./touched-notes.js";

const retiredBy = (proposal: unknown): string =>
  isObject(proposal) && typeof proposal.retires === "string" ? proposal.retires.trim() : "";

/** A proposal that also amends or supersedes a note has something to put in its place, and is a draft like any other. */
export const isRetirement = (proposal: unknown): boolean =>
  retiredBy(proposal) !== "" && isObject(proposal) && !proposal.amends && !proposal.supersedes;

/** Only a doubtful note that the session touched can be retired, and the person's word only by the person. */
export function checkRetirements(proposals: unknown[], distilContext: DistilContext): Retirement[] {
  if (proposals.length === 0) return [];
  const { part, recalled } = distilContext;
  const touched = new Set(touchedDoubtfulNotes(distilContext).map(({ path }) => path));
  const [findQuote, speakers] = [quoteFinder(part.passages), speakersOf(part.passages, { isStrict: true })];
  return proposals.flatMap((proposal) => {
    const parsed = parseDraft(proposal, { lenient: true });
    const note = namedNote(retiredBy(proposal), distilContext);
    if (!("draft" in parsed) || !note || !touched.has(note.path)) return [];
    // An agent that was given the note may only be repeating the doubt that came with it.
    const isEcho = (text: string): boolean =>
      recalled?.has(note.path) === true &&
      note.doubts.some((doubt) => text.replaceAll("`", "").includes(doubt.replaceAll("`", "")));
    const quotes = (parsed.draft.evidence ?? [])
      .flatMap((quote) => findQuote(quote) ?? findQuote(redact(quote)) ?? [])
      .filter(({ text }) => !isEcho(text));
    const authority = authorityOf(parsed.draft, quotes, speakers);
    const isAllowed =
      note.source === undefined ? authority.voice === "user" && authority.isSure : mayReplace(note, authority);
    const quote = authority.quotes[0] ?? quotes[0];
    return quote && isAllowed ? { path: note.path, time: quote.passage.time, quote: quote.text } : [];
  });
}
