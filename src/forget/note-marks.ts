import { DAY_MS, localStamp, startOfDay } from "../core/time.js";
import { historyOf } from "../vault/amendment.js";
import type { Note } from "../vault/note.js";
import { claimOf } from "../vault/note-text.js";
import { homePathOf, nameKey } from "../vault/paths.js";
import { hashText, lettersOf, MarkFinder, markOf, marksOf, OPENING_UNITS, sentencesOf } from "../vault/text-marks.js";
import { idHash, type NoteMarks } from "../vault/tombstones.js";
import type { VaultFile } from "./vault-files.js";

export const MARKED_SENTENCES = 12;
const DRAWN_FROM_SESSIONS = ["session", "import", "offline", "snapshot", "habit", "mcp-capture"];
/** With no name or date to go by, a note is known by having most of these sentences, and little else. */
const SAME_TEXT = { share: 0.75, growth: 2 };

/** A `likely` note may also be one that a person wrote again on purpose. */
export type Recognition = "sure" | "likely" | undefined;

export const isDrawnFromSession = ({ source = "" }: Note): boolean => DRAWN_FROM_SESSIONS.includes(source);

/** The date is hashed as written, so that the origin is the same in every time zone. */
export const originOf = ({ date, sessionId = "" }: Note): string | undefined =>
  date === undefined ? undefined : hashText(`${localStamp(date)} ${sessionId}`);

export const placeOf = (path: string): string => hashText(nameKey(homePathOf(path)));

/** Each amendment records the title and the claim that it replaced. */
export const earlierWordings = ({ text }: VaultFile): Pick<Note, "title" | "body">[] =>
  historyOf(text).map(({ before }) => before);

export const sentencesIn = ({ body }: Pick<Note, "body">): string[] =>
  sentencesOf(claimOf(body)).filter((sentence) => lettersOf(sentence).length >= OPENING_UNITS);

/** A note written just after the forgetting can have the same date, which holds only a second or a day. */
function isDatedBefore({ date = Infinity }: Note, time: number): boolean {
  return date + (date === startOfDay(date) ? DAY_MS : 1000) <= time;
}

/** A recogniser compares one file with any number of forgotten notes. */
export class Recogniser {
  private readonly own: Pick<NoteMarks, "place" | "title" | "origin" | "session">;
  private sentences: Set<string> | undefined;

  constructor(private readonly file: VaultFile) {
    this.own = {
      place: placeOf(file.path),
      title: markOf(file.title),
      origin: originOf(file),
      session: file.sessionId && idHash(file.sessionId),
    };
  }

  /** The result says whether the file is the note that was forgotten at `time`, however it was renamed or edited. */
  is(marks: NoteMarks, time: number): Recognition {
    const { own, file } = this;
    const holds = (wanted: string[]): boolean => new MarkFinder(wanted).holds(file.body);
    const isNamedAlike = own.place === marks.place || (own.title !== undefined && own.title === marks.title);
    const isFromItsSession = own.session !== undefined && own.session === marks.session && isDrawnFromSession(file);
    if (isFromItsSession && holds(marks.quotes)) return "sure";
    if (own.origin && marks.origin) {
      if (own.origin !== marks.origin) return undefined;
      if (!isNamedAlike && !holds([...marks.sentences, ...marks.quotes])) return undefined;
      return isFromItsSession || isDatedBefore(file, time) ? "sure" : "likely";
    }
    if ((file.date ?? 0) > time) return undefined;
    if (isNamedAlike) return hashText(file.text) === marks.text || holds(marks.sentences) ? "likely" : undefined;
    if (marks.sentences.length === 0) return undefined;
    this.sentences ??= new Set(marksOf(sentencesIn(file)));
    const { sentences } = this;
    const shared = marks.sentences.filter((mark) => sentences.has(mark)).length;
    const isSmallEnough = shared === MARKED_SENTENCES || sentences.size <= shared * SAME_TEXT.growth;
    return shared >= marks.sentences.length * SAME_TEXT.share && isSmallEnough ? "likely" : undefined;
  }
}
