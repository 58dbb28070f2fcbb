import { authorityOf } from "../agents/authority.js";
import { speakersOf } from "../agents/speakers.js";
import { quoteFinder } from "../archive/quotes.js";
import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import type { Draft } from "../vault/draft.js";
import { buildDigest } from "./digest.js";
import { transcriptsOf } from "./own-transcript.js";
import { readTranscript } from "./transcript/read.js";

/** An agent's draft is the person's rule if its evidence quotes what they typed or said yes to in the running session. */
export function isTypedRule(context: Context, sessionId: string | undefined, draft: Draft): boolean {
  const { evidence = [] } = draft;
  for (const file of transcriptsOf(context, sessionId && evidence.length > 0 ? [sessionId] : [])) {
    for (const { passages } of buildDigest(readTranscript(file).events, { settings: context.settings, root: "/" })) {
      const findQuote = quoteFinder(passages);
      const quotes = evidence.flatMap((quote) => findQuote(redact(quote)) ?? []);
      const authority = quotes.length > 0 ? authorityOf(draft, quotes, speakersOf(passages), true) : undefined;
      if (authority?.voice === "user" && authority.isSure) return true;
    }
  }
  return false;
}
