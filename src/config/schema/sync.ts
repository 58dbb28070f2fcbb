import * as z from "zod";
import { flag, list, text } from "./values.js";

const WHOLE_VAULT = new Map<unknown, string[]>([
  [true, ["."]],
  [false, []],
]);

export const syncSettings = {
  auto_sync: flag()
    .default(false)
    .describe(
      "[Sync](sync.md) in the background, after a capture and when a session starts, " +
        "once `memento sync --remote` has named a remote.",
    ),
  share_existing: z
    .preprocess((value) => WHOLE_VAULT.get(value) ?? value, list(text()))
    .optional()
    .describe(
      "In a vault that [had notes before Memento](sync.md#notes-that-were-there-before), the folders and notes that " +
        "may be injected, sent to a model and pushed. `.` is the whole vault, and `[]` is none of it.",
    ),
};
