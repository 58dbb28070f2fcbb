import type { Context } from "../config/context.js";
import { CHATTY_STEMS, COMMON_STEMS, FAMILIAR_STEMS, FOREIGN_STOP_STEMS } from "../search/common-words.js";
import { contentTerms } from "../search/terms.js";
import { detailsIn } from "../vault/confirmation.js";
import { laterSessions } from "../vault/later-sessions.js";
import { claimOf, quotesOf } from "../vault/note-text.js";
import { readOpenItems, sessionsOfItem } from "../vault/open-items.js";
import { sessionOfLine } from "../vault/session-lines.js";
import { readSnapshot, SNAPSHOT_PATH } from "../vault/snapshot-facts.js";
import { cutOut, FORGOTTEN, lettersOf, MarkFinder, marksOf, OPENING_UNITS, sentencesOf } from "../vault/text-marks.js";
import { readConversations } from "./conversations.js";
import { earlierWordings } from "./note-marks.js";
import type { RemainingNotes } from "./remaining-notes.js";
import { storyOf } from "./session-lines.js";
import { isSharedLog, type VaultFile } from "./vault-files.js";

const ORDINARY = [COMMON_STEMS, FAMILIAR_STEMS, CHATTY_STEMS, FOREIGN_STOP_STEMS];
const SHORTEST_TERM_BYTES = 4;
/** A sentence with this many terms, nearly all of them the notes', says what they say. */
const RESTATEMENT = { terms: 3, share: 0.8 };

export const sessionsBehind = (notes: VaultFile[]): string[] => [
  ...new Set(notes.flatMap((note) => [...(note.sessionId ? [note.sessionId] : []), ...laterSessions(note)])),
];

/** Cues are left out, since they are meant to be words that the note's sessions did not use. */
function wordsOf(note: VaultFile): string {
  const { body, triggers } = note;
  const wordings = [note, ...earlierWordings(note)].flatMap((one) => [one.title, claimOf(one.body)]);
  const details = detailsIn(body).map(({ detail }) => detail);
  return [...wordings, ...quotesOf(body), ...details, ...triggers.onCommand, ...triggers.onError].join("\n");
}

/** A term counts if it is uncommon and no other note has it. */
function ownTerms(notes: VaultFile[], survivors: RemainingNotes): Set<string> {
  const isUncommon = (term: string): boolean =>
    Buffer.byteLength(term) >= SHORTEST_TERM_BYTES && !ORDINARY.some((stems) => stems.has(term));
  const terms = new Set(notes.flatMap((note) => contentTerms(wordsOf(note))).filter(isUncommon));
  // A forgotten title or quote is cut out of the other notes, so it does not count there.
  const quoted = new Set(notes.flatMap(({ body }) => quotesOf(body)));
  const titles = new MarkFinder(marksOf([...notes, ...notes.flatMap(earlierWordings)].map(({ title }) => title)));
  for (const note of survivors.notes) {
    if (terms.size === 0) break;
    const claim = claimOf(note.body);
    const quotes = quotesOf(note.body).filter((quote) => !quoted.has(quote));
    for (const term of contentTerms([note.title, cutOut(claim, titles.find(claim)), ...quotes].join("\n")))
      terms.delete(term);
  }
  for (const term of contentTerms(`${FORGOTTEN} redacted`)) terms.delete(term);
  return terms;
}

/**
 * These sentences of the notes' sessions tell what the notes tell: a question names the thing that its answer is quoted
 * for. The search covers transcripts, the archive, and the sessions' lines, facts and open work.
 */
export async function sourceSentences(
  context: Context,
  notes: VaultFile[],
  survivors: RemainingNotes,
  files: VaultFile[],
  transcriptTexts: (session: string) => Iterable<string>,
): Promise<string[]> {
  const sessions = new Set(sessionsBehind(notes));
  if (sessions.size === 0) return [];
  const terms = ownTerms(notes, survivors);
  const quotes = notes.flatMap(({ body }) => quotesOf(body).map(lettersOf));
  const allTerms = new Set(notes.flatMap((note) => contentTerms(wordsOf(note))));
  const restates = (sentence: string, said: string[]): boolean =>
    said.length >= RESTATEMENT.terms &&
    said.filter((term) => allTerms.has(term)).length >= said.length * RESTATEMENT.share &&
    survivors.lacking([sentence]).length > 0;
  const tells = (sentence: string): boolean => {
    const letters = lettersOf(sentence);
    const overlaps = (quote: string): boolean =>
      Math.min(letters.length, quote.length) >= OPENING_UNITS && (quote.includes(letters) || letters.includes(quote));
    const said = contentTerms(sentence);
    return quotes.some(overlaps) || said.some((term) => terms.has(term)) || restates(sentence, said);
  };
  const found: string[] = [];
  const look = (text: string): unknown => found.push(...sentencesOf(text).filter(tells));
  for (const session of sessions) for (const text of transcriptTexts(session)) look(text);
  for await (const { turns } of readConversations(context, (id) => sessions.has(id))) {
    for (const { summary, passages } of turns)
      [...summary.split(" → "), ...passages.map(({ text }) => text)].forEach(look);
  }
  for (const { path, text } of files.filter((file) => isSharedLog(file.path))) {
    const facts = path === SNAPSHOT_PATH ? readSnapshot(text) : [];
    for (const fact of facts) if (sessions.has(fact.session ?? "")) look(fact.text);
    for (const line of text.split(/\r?\n/)) if (sessions.has(sessionOfLine(line) ?? "")) storyOf(line).forEach(look);
  }
  for (const { text } of files)
    for (const item of readOpenItems(text) ?? [])
      if (sessionsOfItem(item).some((id) => sessions.has(id))) look(item.text);
  return found;
}
