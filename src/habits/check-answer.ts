import { sentencesOf } from "../agents/sentences.js";
import { quoteFinder } from "../archive/quotes.js";
import { MementoError } from "../core/errors.js";
import { isObject } from "../core/files.js";
import { cut, oneLine } from "../core/text.js";
import { WILL_RETRY } from "../llm/model.js";
import { borrowedTerms } from "../search/borrowed-terms.js";
import { contentTerms } from "../search/terms.js";
import { FORGOTTEN, lettersOf } from "../vault/text-marks.js";
import type { Reading } from "./due.js";
import type { KnownNote } from "./habit-note.js";
import { habitSchema, numberedSessions } from "./request.js";
import type { TypedSession } from "./store.js";
import { clippedBan, contradicts, isAbout } from "./support.js";

const MOST = { habits: 10, quotes: 6, titleChars: 120, bodyChars: 600 };
const LITERAL = /(?<=`)[^`\s][^`]*(?=`)|https?:\/\/[^\s)`]*[^\s)`.,]/g;

/** The person typed these words in this session. */
export interface Evidence {
  session: TypedSession;
  time: number;
  text: string;
}

export interface Habit {
  title: string;
  body: string;
  cues: string[];
  /** Each quote is from another session, and the oldest comes first. */
  evidence: Evidence[];
  /** The wording has words of these sessions, which are not quoted. */
  borrowsFrom: string[];
  /** The model says that these notes have the habit. */
  notes: KnownNote[];
}

function findQuote(copies: TypedSession[], quote: string, title: string): Evidence | undefined {
  if (quote.includes(FORGOTTEN)) return undefined;
  for (const session of copies) {
    const found = quoteFinder(session.messages.map(({ text, time }) => ({ speaker: "user", text, time })))(quote);
    if (!found) continue;
    const { passage, text } = found;
    const quoted = { message: passage.text, start: passage.text.indexOf(text), text };
    return contradicts(quoted, title) ? undefined : { session, time: passage.time, text: clippedBan(quoted) + text };
  }
  return undefined;
}

/** A rule reaches every later session, so a command or an address in it must be one that the person typed. */
function inventsLiteral(text: string, { sessions }: Reading): boolean {
  const typed = sessions.flatMap(({ messages }) => messages.map((message) => message.text.toLowerCase()));
  const literals = text.split(/(`[^`]*`)/).flatMap((part) => part.toLowerCase().match(LITERAL) ?? []);
  return literals.some((literal) => !typed.some((message) => message.includes(literal)));
}

const typedIn = ({ messages }: TypedSession): string => messages.map(({ text }) => text).join("\n");

function lenders(wording: string, evidence: Evidence[], { sessions }: Reading): string[] {
  const borrowed = borrowedTerms(wording, evidence.map(({ session }) => typedIn(session)).join("\n"));
  return sessions.flatMap((one) => (contentTerms(typedIn(one)).some((term) => borrowed.has(term)) ? one.id : []));
}

/**
 * Only quotes that are found in the session that they name, and do not say the opposite, are kept. Whether enough remain
 * is for the caller to say.
 */
export function checkHabits(answer: unknown, reading: Reading, notes: KnownNote[], instructions: string): Habit[] {
  if (!isObject(answer) || !Array.isArray(answer.habits))
    throw new MementoError("model", "The model's answer has no list of habits", WILL_RETRY);
  const sessions = numberedSessions(reading);
  const instructed = new Set(sentencesOf(instructions).map(lettersOf));
  return answer.habits.slice(0, MOST.habits).flatMap((proposed) => {
    const habit = isObject(proposed) && habitSchema.safeParse({ cues: [], notes: [], ...proposed }).data;
    if (!habit) return [];
    const [title, body] = [cut(oneLine(habit.title), MOST.titleChars), cut(oneLine(habit.body), MOST.bodyChars)];
    if (!title || !body || inventsLiteral(`${title}\n${body}`, reading)) return [];
    const found = habit.quotes.flatMap(
      ({ session, text }) => findQuote(sessions[session - 1] ?? [], text, title) ?? [],
    );
    const evidence = [...new Map(found.map((quote) => [quote.session.original, quote])).values()].slice(0, MOST.quotes);
    const quotes = evidence.map(({ text }) => text);
    // An answer that only names two notes as twins has no quotes.
    if (habit.quotes.length > 0 && (!isAbout(quotes, { title, body }) || instructed.has(lettersOf(title)))) return [];
    return {
      title: title.replace(/\.$/, ""),
      body,
      cues: habit.cues,
      evidence: evidence.sort((a, b) => a.time - b.time),
      borrowsFrom: lenders([title, body, ...habit.cues].join("\n"), evidence, reading),
      notes: [...new Set(habit.notes)].flatMap((number) => notes[number - 1] ?? []),
    };
  });
}
