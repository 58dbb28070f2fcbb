import * as z from "zod";
import { amount, count, entry, flag, list, text } from "./values.js";

const extraVault = z.preprocess(
  (value) => (typeof value === "string" ? { path: value } : value),
  entry(
    { path: text(), name: text().optional(), recall: flag().default(false) },
    "expected folders, or entries with path, name and recall",
  ),
);

export const recallSettings = {
  session_briefing: flag().default(true).describe("Brief the agent when a session starts."),
  briefing_max_notes: count()
    .default(20)
    .describe(
      "The most notes of the project in a briefing, besides its standing rules. Most are given by title alone.",
    ),
  prompt_recall: flag().default(true).describe("Add the notes that clearly match a prompt."),
  recall_max_notes: count().default(4).describe("The most notes added to one prompt. More than 4 do not fit."),
  tool_context: flag().default(true).describe("Add notes to file reads, edits, shell commands and failed calls."),
  tool_context_max_notes: count().default(2).describe("The most notes added to one tool call."),
  tool_context_max_injections: count().default(5).describe("How many file reads in a session get notes."),
  tool_context_cooldown: amount()
    .default(1)
    .describe("Seconds after a file read that got notes in which no other does."),
  quiet: flag()
    .default(false)
    .describe("Show no line in Claude Code about what was learned or recalled. Failures are still shown."),
  extra_vaults: list(extraVault)
    .default([])
    .describe(
      "More folders of notes. Each is searched; " +
        "only one given as `{path: ~/team-notes, recall: true}` is also added to prompts. " +
        "[`promote`](sync.md#share-a-note-with-a-team) knows each by its `name`, or else by its folder's.",
    ),
  temporal_decay: flag().default(true).describe("Rank older notes lower."),
  temporal_decay_half_life: count(1).default(90).describe("Days in which a note loses half of what age can take."),
  temporal_decay_certainty_floor: count().default(4).describe("Notes of this certainty and above do not age."),
  prf_enabled: flag().default(false).describe("For an unsure query, search again with words of its best matches."),
  rrf_enabled: flag()
    .default(false)
    .describe("For an unsure query, also rank by best passage, and fuse the rankings by rank rather than by score."),
  ppr_enabled: flag().default(false).describe("For an unsure query, favour notes that its matches link to and from."),
  multi_hop_enabled: flag().default(false).describe("For an unsure query, follow two links on from its best matches."),
};
