import type { Quote } from "../archive/quotes.js";
import { isFromWrongClock } from "../core/time.js";
import { contentTerms } from "../search/terms.js";
import { amendmentsIn } from "../vault/amendment.js";
import type { Note } from "../vault/note.js";
import { claimOf } from "../vault/note-text.js";
import { differenceOf } from "../vault/wording.js";
import { isStatedByUser, type Worded } from "./ascription.js";
import { authorityOf } from "./authority.js";
import { coverage } from "./duplicates.js";
import { SHOWN_CLAIM_CHARS, shownClaim } from "./nearby-notes.js";
import type { Speakers } from "./speakers.js";

/** A rewording brings a new word or so by chance. */
const NEW_TERMS_OF_DETAIL = 2;

const differenceFrom = (note: Note, { title, body }: Worded): ReturnType<typeof differenceOf> =>
  differenceOf(`${note.title}\n${claimOf(note.body)}`, `${title}\n${body}`);

/** The result holds the sentences that the draft takes from the note and those that it brings. */
export const changeTo = (note: Note, draft: Worded): string =>
  Object.values(differenceFrom(note, draft)).flat().join("\n");

/** A note gives way only to a later word than its last. */
export function isWrittenBefore({ date = 0, body }: Note, time = Infinity): boolean {
  return [date, ...amendmentsIn(body).map((amendment) => amendment.time)].every(
    (written) => written <= time || isFromWrongClock(written),
  );
}

export const isUsersRule = (note: Note): boolean => isStatedByUser(note) || note.triggers.always;

/** The person's rule changes only where their words are about the change, and not merely about the rest of the note. */
export function mayAmend(note: Note, draft: Worded, quotes: Quote[], speakers: Speakers): boolean {
  if (shownClaim(note).length > SHOWN_CLAIM_CHARS) return false;
  if (!isUsersRule(note)) return true;
  const change = changeTo(note, draft);
  const ofChange = authorityOf({ type: draft.type, title: change, body: change }, quotes, speakers, true);
  const said = ofChange.quotes.map(({ text }) => text).join("\n");
  const known = new Set(contentTerms(`${note.title}\n${claimOf(note.body)}`));
  const novel = contentTerms(differenceFrom(note, draft).added.join("\n")).filter((term) => !known.has(term));
  const isAboutChange =
    novel.length > 0 ? novel.some((term) => contentTerms(said).includes(term)) : coverage(change, said) > 0;
  return ofChange.voice === "user" && ofChange.isSure && isAboutChange;
}

/** These sentences of a draft that confirms a note say what neither the note nor the confirming quote does. */
export function newDetail(note: Note, body: string, quote: string): string | undefined {
  const known = new Set(contentTerms(`${note.title}\n${note.body}\n${quote}`));
  const isNew = (sentence: string): boolean =>
    new Set(contentTerms(sentence).filter((term) => !known.has(term))).size >= NEW_TERMS_OF_DETAIL;
  return differenceOf(claimOf(note.body), body).added.filter(isNew).join(" ") || undefined;
}
