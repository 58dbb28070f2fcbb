import * as z from "zod";
import type { Properties } from "./note-text.js";

export const MAX_TITLE_CHARS = 500;

export const NOTE_TYPES = ["decision", "discovery", "pattern", "bugfix", "tool"] as const;

const words = z.string("must be text").trim().min(1, "must not be empty");
const list = z.preprocess(
  (value) => (typeof value === "string" ? [value] : value),
  z.array(z.string(), "must be a list of texts"),
);
const CERTAINTY = "must be a whole number from 1 to 5";

const details = {
  type: z.enum(NOTE_TYPES, `must be one of ${NOTE_TYPES.join(", ")}`),
  tags: list,
  certainty: z.int(CERTAINTY).min(1, CERTAINTY).max(5, CERTAINTY),
  validity_context: z.string("must be text"),
  evidence: list,
  files: list,
  depends_on: list,
  related: list,
  amends: z.string("must be a note's name"),
  supersedes: z.string("must be a note's name"),
  conflicts_with: z.string("must be a note's name"),
  always: z.boolean("must be true or false"),
  cues: list,
  on_command: list,
  on_edit: list,
  on_error: list,
};

const draftSchema = z.object(details, "must be an object").partial().extend({ title: words, body: words });

/** Every note is proposed in this one shape. */
export type Draft = z.output<typeof draftSchema>;

/** `time` is the time of the conversation that the draft came from. */
export type DatedDraft = Draft & {
  time?: number;
  /** Only our own code may add this extra frontmatter. */
  properties?: Properties;
};

/** A trigger may be spelled as a note's property is. */
const asField = ([key, value]: [string, unknown]): [string, unknown] => [key.replace(/^on-/, "on_"), value];

/** With `lenient`, an invalid detail is dropped rather than refused, since nobody is there to correct a model. */
export function parseDraft(input: unknown, { lenient = false } = {}): { draft: Draft } | { problem: string } {
  const isUsable = ([key, value]: [string, unknown]): boolean =>
    value !== null &&
    !(lenient && Object.hasOwn(details, key) && !details[key as keyof typeof details].safeParse(value).success);
  const isRecord = typeof input === "object" && input !== null && !Array.isArray(input);
  const result = draftSchema.safeParse(
    isRecord ? Object.fromEntries(Object.entries(input).map(asField).filter(isUsable)) : input,
  );
  if (result.success) return { draft: result.data };
  return {
    problem: result.error.issues.map(({ path, message }) => `${String(path[0] ?? "a draft")} ${message}`).join("; "),
  };
}
