import * as z from "zod";
import { redact } from "../../core/redact/redact.js";
import { cut, oneLine, printable } from "../../core/text.js";
import { localDay } from "../../core/time.js";
import type { ModelRequest } from "../../llm/model.js";
import { withoutComments } from "../../search/preview.js";
import type { Note } from "../../vault/note.js";
import { claimOf } from "../../vault/note-text.js";
import { isStatedByUser } from "../ascription.js";
import { PROMPT_OPENING } from "../prompt-opening.js";
import { tagEscaper } from "../prompt-tags.js";
import { INCEPTION_INSTRUCTIONS } from "./instructions.js";

const NOTE_CHARS = 2000;
const ALL_NOTES_CHARS = 30_000;
const LINE_CHARS = 300;

/**
 * The answer is a draft with one more field. The sources come first, so that the claim is written with them in view.
 */
const answerSchema = z.object({
  notes: z.array(
    z.object({
      sources: z.array(z.string()),
      title: z.string(),
      body: z.string(),
      certainty: z.number(),
      tags: z.array(z.string()),
      cues: z.array(z.string()),
    }),
  ),
});

export interface ShownNote {
  note: Note;
  /** The model refers to the note by this name. */
  name: string;
  project?: string;
  isNew: boolean;
}

/** A subject holds everything that one model call is about. */
export interface Subject {
  notes: ShownNote[];
  pattern?: Note;
}

const contained = tagEscaper("note", "notes", "pattern");

function describe(tag: string, note: Note, facts: Record<string, unknown>, chars: number): string {
  const { title, type, tags, certainty, date, validityContext, doubts, conflictsWith } = note;
  const all = {
    ...facts,
    title,
    type,
    tags: tags.join(", "),
    "stated by": isStatedByUser(note) && "user",
    certainty,
    date: date && localDay(date),
    holds: validityContext,
    doubtful: doubts.join("; "),
    disputed: conflictsWith.length > 0 && "yes",
  };
  const lines = Object.entries(all).flatMap(([key, value]) =>
    value ? `${key}: ${cut(oneLine(redact(String(value))), LINE_CHARS)}` : [],
  );
  // The body is redacted whole, since a private passage may run past the end of the claim.
  const text = claimOf(printable(withoutComments(redact(note.body))))
    .replace(`# ${title}\n`, "")
    .trim();
  return `<${tag}>\n${contained([...lines, "", cut(text, chars)].join("\n"))}\n</${tag}>`;
}

/** The result is exactly what a model is sent. */
export function patternRequest({ notes, pattern }: Subject): ModelRequest {
  const sessions = [...new Set(notes.flatMap(({ note }) => note.sessionId ?? []))];
  const chars = Math.min(NOTE_CHARS, Math.floor(ALL_NOTES_CHARS / notes.length));
  const described = notes.map(({ note, name, project, isNew }) => {
    const session = sessions.indexOf(note.sessionId ?? "") + 1;
    return describe("note", note, { name, new: pattern && isNew && "yes", project, session }, chars);
  });
  const prompt = [
    PROMPT_OPENING,
    pattern && describe("pattern", pattern, {}, 2 * NOTE_CHARS),
    `<notes>\n${described.join("\n")}\n</notes>`,
    pattern
      ? "Give the pattern as it should now read, or an empty list if the new notes have no bearing on it."
      : "Give the one pattern that these notes show, or an empty list.",
  ];
  return { system: INCEPTION_INSTRUCTIONS, prompt: prompt.filter(Boolean).join("\n\n"), schema: answerSchema };
}
