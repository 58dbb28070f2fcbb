import * as z from "zod";
import type { Passage } from "../archive/turns.js";
import { redact } from "../core/redact/redact.js";
import { cut } from "../core/text.js";
import { localDay } from "../core/time.js";
import type { ModelRequest } from "../llm/model.js";
import { NOTE_TYPES } from "../vault/draft.js";
import type { Note } from "../vault/note.js";
import { stemOf } from "../vault/paths.js";
import { isStatedByUser } from "./ascription.js";
import type { DigestPart } from "./digest-part.js";
import { DISTILLER_INSTRUCTIONS } from "./distiller-instructions.js";
import { validityFields } from "./doubts/fields.js";
import { SHOWN_CLAIM_CHARS, shownClaim } from "./nearby-notes.js";
import { describeEarlier, type Earlier, OUTCOME_TAGS, outcomeFields } from "./outcome/fields.js";
import { PROMPT_OPENING } from "./prompt-opening.js";
import { tagEscaper } from "./prompt-tags.js";
import { triggerFields } from "./triggers/fields.js";

const LINE_CHARS = 500;
const FILES_OF_NOTE = 4;

/** Evidence comes first, so that the model writes the claim with it in view. */
const answerSchema = z.object({
  notes: z.array(
    z.object({
      evidence: z.array(z.string()),
      title: z.string(),
      body: z.string(),
      type: z.enum(NOTE_TYPES),
      from_user: z.boolean().optional(),
      certainty: z.number(),
      validity_context: z.string(),
      tags: z.array(z.string()),
      files: z.array(z.string()),
      depends_on: validityFields.depends_on,
      related: z.array(z.string()),
      ...triggerFields,
      confirms: z.string().optional(),
      amends: z.string().optional(),
      supersedes: z.string().optional(),
      conflicts_with: z.string().optional(),
      retires: validityFields.retires,
    }),
  ),
  ...outcomeFields,
});

export interface PartInfo {
  project: string;
  branch?: string;
  /** This is the session's first request, if the part starts after it. */
  opening?: string;
  partNumber: number;
  parts: number;
  earlier?: Earlier;
}

const contained = tagEscaper(
  "conversation",
  "existing_notes",
  "existing_tags",
  "session",
  "note",
  "user",
  "assistant",
  "subagent",
  "tool",
  "approved",
  ...OUTCOME_TAGS,
);

function describeNote(note: Note): string {
  const facts = [
    note.type,
    isStatedByUser(note) && "stated by the user",
    note.certainty && `certainty ${note.certainty}`,
    note.date && localDay(note.date),
  ].filter(Boolean);
  const lines = [
    `name: ${stemOf(note.path)}`,
    `title: ${note.title}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}`,
    note.validityContext && `holds: ${note.validityContext}`,
    note.files.length > 0 && `files: ${note.files.slice(0, FILES_OF_NOTE).join(", ")}`,
    note.notOn && `not on ${note.notOn}: its code is from the unmerged branch ${note.branch ?? ""}`,
    note.doubts.length > 0 && `doubtful: ${note.doubts.join("; ")}`,
  ].flatMap((line) => (line ? cut(redact(line), LINE_CHARS) : []));
  const claim = cut(shownClaim(note), SHOWN_CLAIM_CHARS);
  return `<note>\n${contained([...lines, claim].join("\n"))}\n</note>`;
}

const describePassage = ({ speaker, text, isApproved }: Passage): string =>
  `<${speaker}>${contained(text)}</${speaker}>${isApproved ? "<approved/>" : ""}`;

export function buildRequest(part: DigestPart, partInfo: PartInfo, notes: Note[], tags: string[]): ModelRequest {
  const about = [
    `project: ${partInfo.project}`,
    partInfo.branch && `branch: ${partInfo.branch}`,
    part.passages[0] && `date: ${localDay(part.passages[0].time)}`,
    partInfo.parts > 1 && `part: ${partInfo.partNumber} of ${partInfo.parts}`,
    partInfo.opening && `It began, before the conversation below, with: ${partInfo.opening}`,
  ];
  const prompt = [
    PROMPT_OPENING,
    `<session>\n${contained(about.filter(Boolean).join("\n"))}\n</session>`,
    `<existing_tags>${contained(redact(tags.join(", "))) || "none yet"}</existing_tags>`,
    `<existing_notes>\n${notes.map(describeNote).join("\n") || "none on these topics"}\n</existing_notes>`,
    ...(partInfo.earlier ? describeEarlier(partInfo.earlier, contained) : []),
    `<conversation>\n${part.passages.map(describePassage).join("\n")}\n</conversation>`,
    "Give the notes that this conversation has earned, if any, then its summary and what is open.",
  ];
  return { system: DISTILLER_INSTRUCTIONS, prompt: prompt.join("\n\n"), schema: answerSchema };
}
