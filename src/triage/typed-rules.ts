import { mayAmend } from "../agents/amendments.js";
import { isUsersRule } from "../agents/ascription.js";
import { authorityOf } from "../agents/authority.js";
import { type Speakers, speakersOf } from "../agents/speakers.js";
import { type Quote, quoteFinder } from "../archive/quotes.js";
import { readTranscript } from "../coding-agents/transcript/read.js";
import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import type { Draft } from "../vault/draft.js";
import type { Note } from "../vault/note.js";
import { buildDigest } from "./digest.js";
import { transcriptsOf } from "./own-transcript.js";

/** The result is true if the test passes for the draft's true quotes in some part of the running session. */
function isBackedBy(
  context: Context,
  sessionId: string | undefined,
  { evidence = [] }: Draft,
  test: (quotes: Quote[], speakers: Speakers) => boolean,
): boolean {
  for (const file of transcriptsOf(context, sessionId && evidence.length > 0 ? [sessionId] : [])) {
    for (const { passages } of buildDigest(readTranscript(file).events, { settings: context.settings, root: "/" })) {
      const findQuote = quoteFinder(passages);
      const quotes = evidence.flatMap((quote) => findQuote(redact(quote)) ?? []);
      if (quotes.length > 0 && test(quotes, speakersOf(passages))) return true;
    }
  }
  return false;
}

/** An agent's draft is the person's rule if its evidence quotes what they typed or said yes to in the running session. */
export function isTypedRule(context: Context, sessionId: string | undefined, draft: Draft): boolean {
  return isBackedBy(context, sessionId, draft, (quotes, speakers) => {
    const { voice, isSure } = authorityOf(draft, quotes, speakers, true);
    return voice === "user" && isSure;
  });
}

/** An agent amends the person's rule only with their words from the running session. */
export function mayAgentAmend(context: Context, sessionId: string | undefined, note: Note, draft: Draft): boolean {
  return (
    !isUsersRule(note) ||
    isBackedBy(context, sessionId, draft, (quotes, speakers) => mayAmend(note, draft, quotes, speakers))
  );
}
