import type { Quote } from "../archive/quotes.js";
import { redact } from "../core/redact/redact.js";
import { isFromWrongClock } from "../core/time.js";
import { isFence, overlookedIn } from "../notes/overlooked.js";
import { contentTerms } from "../search/terms.js";
import { amendmentsIn } from "../vault/amendment.js";
import { withoutHiddenText } from "../vault/comments.js";
import type { Draft } from "../vault/draft.js";
import type { Note } from "../vault/note.js";
import { claimOf } from "../vault/note-text.js";
import { differenceOf, unescapedClaim } from "../vault/wording.js";
import { isUsersRule, type Worded } from "./ascription.js";
import { authorityOf } from "./authority.js";
import { coverage } from "./duplicates.js";
import { SHOWN_CLAIM_CHARS, shownClaim } from "./nearby-notes.js";
import { RuleChanges, wordsAround } from "./rule-changes.js";
import type { Speakers } from "./speakers.js";

/** A rewording brings a new word or so by chance. */
const NEW_TERMS_OF_DETAIL = 2;
/** With more than this share of its terms in a new sentence, a rule cannot simply stay beside that one. */
const REWRITTEN = 0.5;
const BULLET = /^[-*+] /;

type Wording = Worded & Pick<Draft, "validity_context" | "evidence">;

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

/** The note's own text, less the `removed` sentences. Each of the `added` takes the place of the one most like it. */
function patched(claim: string, removed: string[], added: string[]): string {
  const rest = new Set(added);
  const text = removed.reduce((result, sentence) => {
    const [successor = ""] = [...rest].sort((a, b) => coverage(sentence, b) - coverage(sentence, a));
    const isSuccessor = coverage(sentence, successor) > 0 && rest.delete(successor);
    const [bullet = ""] = BULLET.exec(sentence) ?? [];
    return isSuccessor
      ? result.replace(sentence, () => bullet + successor.replace(BULLET, ""))
      : result.replace(result.includes(`${sentence} `) ? `${sentence} ` : sentence, "");
  }, claim);
  return [text.trim(), [...rest].join(" ")].join(claim.includes("\n") ? "\n\n" : " ").trim();
}

function revisedFinding(note: Note, draft: Wording): Wording {
  const overlooked = overlookedIn(note, draft);
  if (overlooked.length === 0) return draft;
  const claim = unescapedClaim(note.body);
  const { removed, added } = differenceOf(claim, draft.body);
  const gone = removed.filter((sentence) => !overlooked.includes(sentence) && !isFence(sentence));
  return { ...draft, body: patched(claim, gone, added) };
}

/** Each sentence that comes or goes needs the person's words. What they did not speak of stays as it was. */
function revisedRule(note: Note, draft: Wording, quotes: Quote[], speakers: Speakers): Wording | undefined {
  const change = changeTo(note, draft);
  const authority = authorityOf({ type: draft.type, title: change, body: change }, quotes, speakers, true);
  if (authority.voice !== "user" || !authority.isSure) return undefined;
  const claim = unescapedClaim(note.body);
  const changes = new RuleChanges(`${note.title}\n${claim}`, authority.quotes.flatMap(wordsAround));
  const { removed, added } = differenceOf(claim, draft.body);
  const asked = added.filter((sentence) => changes.mayAdd(sentence));
  // Half of a change is worse than none, so the person decides on one that only resembles their words.
  if (added.some((sentence) => !asked.includes(sentence) && changes.bearsOn(sentence))) return undefined;
  const gone = removed.filter((sentence) => changes.mayRemove(sentence, asked));
  const isInDoubt = (sentence: string): boolean => asked.some((other) => coverage(sentence, other) > REWRITTEN);
  if (removed.some((sentence) => !gone.includes(sentence) && isInDoubt(sentence))) return undefined;
  const isRetitled = changes.mayAdd(draft.title) && changes.mayRemove(note.title, [draft.title]);
  // The old title may state the very thing that was taken back.
  if (!isRetitled && gone.length > 0 && changes.bearsOn(draft.title)) return undefined;
  const isWhole = asked.length === added.length && gone.length === removed.length;
  const { validity_context: condition = "" } = draft;
  const revised = {
    ...draft,
    title: isRetitled ? draft.title : note.title,
    body: isWhole ? draft.body : patched(claim, gone, asked),
    validity_context: condition === note.validityContext || changes.mayAdd(condition) ? condition : "",
  };
  return revised.body && changeTo(note, revised) ? revised : undefined;
}

/** The result is the wording that the draft may give the note, if it may amend it at all. */
export function allowedAmendment(note: Note, draft: Wording, quotes: Quote[], speakers: Speakers): Wording | undefined {
  if (shownClaim(note).length > SHOWN_CLAIM_CHARS) return undefined;
  // The wording takes sentences from the note, and one from the middle of a private passage has no tags of its own.
  const shown = { ...note, title: redact(note.title), body: withoutHiddenText(redact(note.body)) };
  return isUsersRule(note) ? revisedRule(shown, draft, quotes, speakers) : revisedFinding(shown, draft);
}

/** The draft may amend the note just as it is worded. */
export function mayAmend(note: Note, draft: Wording, quotes: Quote[], speakers: Speakers): boolean {
  const allowed = allowedAmendment(note, draft, quotes, speakers);
  return (["title", "body", "validity_context"] as const).every(
    (key) => allowed && (allowed[key] ?? "") === (draft[key] ?? ""),
  );
}

/** These sentences of a draft that confirms a note say what neither the note nor the confirming quote does. */
export function newDetail(note: Note, body: string, quote: string): string | undefined {
  const known = new Set(contentTerms(`${note.title}\n${note.body}\n${quote}`));
  const isNew = (sentence: string): boolean =>
    new Set(contentTerms(sentence).filter((term) => !known.has(term))).size >= NEW_TERMS_OF_DETAIL;
  return differenceOf(claimOf(note.body), body).added.filter(isNew).join(" ") || undefined;
}
