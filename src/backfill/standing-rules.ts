import { isStatedByUser } from "../agents/ascription.js";
import { authorityOf } from "../agents/authority.js";
import { speakersOf } from "../agents/speakers.js";
import { quoteFinder } from "../archive/quotes.js";
import { readArchive } from "../archive/store.js";
import type { Passage } from "../archive/turns.js";
import type { Context } from "../config/context.js";
import type { Note } from "../vault/note.js";
import { claimOf, quotesOf } from "../vault/note-text.js";
import { fromBodyText } from "../vault/plain-text.js";

/**
 * Release 0.2.0 checked that a note's quotes were in its session, but not who said them, so the archived session must
 * show that the person did. A person who reviews every note has not approved this one as a rule.
 */
export async function mayBecomeRule(context: Context, note: Note): Promise<boolean> {
  if (context.settings.hold_for_review || !note.sessionId || !isStatedByUser(note)) return false;
  const passages: Passage[] = [];
  await readArchive(context, note.sessionId, (turn) => passages.push(...turn.passages));
  const findQuote = quoteFinder(passages);
  const quotes = quotesOf(note.body).flatMap((quote) => findQuote(fromBodyText(quote)) ?? []);
  // No model was asked what a yes was for, so one counts only if the note itself speaks of the person.
  const { voice, isSure } = authorityOf(
    { title: note.title, body: claimOf(note.body) },
    quotes,
    speakersOf(passages),
    false,
  );
  return voice === "user" && isSure;
}
