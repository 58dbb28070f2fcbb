import { quoteFinder } from "../archive/quotes.js";
import { MementoError } from "../core/errors.js";
import { isObject } from "../core/files.js";
import { cut, oneLine } from "../core/text.js";
import { WILL_RETRY } from "../llm/model.js";
import { FORGOTTEN } from "../vault/text-marks.js";
import type { Reading } from "./due.js";
import type { KnownNote } from "./habit-note.js";
import { habitSchema, numberedSessions } from "./request.js";
import type { TypedSession } from "./store.js";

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
  /** The model says that these notes have the habit. */
  notes: KnownNote[];
}

function findQuote(copies: TypedSession[], quote: string): Evidence | undefined {
  if (quote.includes(FORGOTTEN)) return undefined;
  for (const session of copies) {
    const found = quoteFinder(session.messages.map(({ text, time }) => ({ speaker: "user", text, time })))(quote);
    if (found) return { session, time: found.passage.time, text: found.text };
  }
  return undefined;
}

/** A rule reaches every later session, so a command or an address in it must be one that the person typed. */
function inventsLiteral(text: string, { sessions }: Reading): boolean {
  const typed = sessions.flatMap(({ messages }) => messages.map((message) => message.text.toLowerCase()));
  const literals = text.split(/(`[^`]*`)/).flatMap((part) => part.toLowerCase().match(LITERAL) ?? []);
  return literals.some((literal) => !typed.some((message) => message.includes(literal)));
}

/** Only quotes that are found in the session that they name are kept. Whether enough remain is for the caller to say. */
export function checkHabits(answer: unknown, reading: Reading, notes: KnownNote[]): Habit[] {
  if (!isObject(answer) || !Array.isArray(answer.habits))
    throw new MementoError("model", "The model's answer has no list of habits", WILL_RETRY);
  const sessions = numberedSessions(reading);
  return answer.habits.slice(0, MOST.habits).flatMap((proposed) => {
    const habit = isObject(proposed) && habitSchema.safeParse({ cues: [], notes: [], ...proposed }).data;
    if (!habit) return [];
    const [title, body] = [cut(oneLine(habit.title), MOST.titleChars), cut(oneLine(habit.body), MOST.bodyChars)];
    if (!title || !body || inventsLiteral(`${title}\n${body}`, reading)) return [];
    const found = habit.quotes.flatMap(({ session, text }) => findQuote(sessions[session - 1] ?? [], text) ?? []);
    const evidence = [...new Map(found.map((quote) => [quote.session.original, quote])).values()];
    return {
      title: title.replace(/\.$/, ""),
      body,
      cues: habit.cues,
      evidence: evidence.slice(0, MOST.quotes).sort((a, b) => a.time - b.time),
      notes: [...new Set(habit.notes)].flatMap((number) => notes[number - 1] ?? []),
    };
  });
}
