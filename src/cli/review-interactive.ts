import { existsSync } from "node:fs";
import { join } from "node:path";
import { isCancel, selectKey } from "@clack/prompts";
import type { Context } from "../config/context.js";
import { describeError, errorCode } from "../core/errors.js";
import { type ReviewItem, reviewQueue } from "../upkeep/review/queue.js";
import { keepNote, retireNote } from "../upkeep/review/verdicts.js";
import forget from "./commands/forget.js";
import { openInEditor } from "./editor.js";
import type { Output } from "./output.js";
import { itemLines, reinstatedLine } from "./review-lines.js";

type Outcome = "kept" | "archived" | "forgotten" | "skipped";

function choicesFor({ path, copies: [copy] }: ReviewItem): { value: string; label: string }[] {
  const hasOther = copy !== undefined && copy !== path;
  return [
    // After Enter or Ctrl-C, the prompt shows its first choice as the answer.
    { value: "s", label: "skip" },
    { value: "k", label: hasOther ? "keep this version" : "keep" },
    ...(hasOther ? [{ value: "o", label: "keep the other version" }] : []),
    { value: "e", label: hasOther ? "edit both" : "edit" },
    { value: "a", label: "archive" },
    { value: "f", label: "forget" },
    { value: "q", label: "quit" },
  ];
}

/** The result is undefined when the note is still to be judged. */
async function act(
  context: Context,
  { path, copies }: ReviewItem,
  key: string,
  output: Output,
): Promise<Outcome | undefined> {
  if (key === "s") return "skipped";
  if (key === "e") return void openInEditor(context, [...new Set([path, ...copies])]);
  if (key === "f") {
    await forget({ context, args: [path], options: {}, output });
    return existsSync(join(context.vault, path)) ? undefined : "forgotten";
  }
  const result = await (key === "a"
    ? retireNote(context, path)
    : keepNote(context, key === "o" ? (copies[0] ?? path) : path));
  if ("reinstated" in result) for (const older of result.reinstated) output.note(reinstatedLine(older));
  if (result.commitProblem) output.note(result.commitProblem);
  return key === "a" ? "archived" : "kept";
}

/** Every answer is written at once, so quitting loses nothing. */
export async function reviewInteractively(
  context: Context,
  queue: ReviewItem[],
  output: Output,
): Promise<Map<Outcome, number>> {
  const counts = new Map<Outcome, number>();
  for (const [at, { path }] of queue.entries()) {
    for (let outcome: Outcome | undefined; !outcome; ) {
      // An earlier answer, an edit or the worker may have settled the note.
      const item = (await reviewQueue(context)).find((waiting) => waiting.path === path);
      if (!item) break;
      output.note(["", ...itemLines(context.vault, item, output), ""].join("\n"));
      const message = `${at + 1} of ${queue.length}: ${item.concerns.join(", ")}`;
      const key = await selectKey({ message, options: choicesFor(item), output: process.stderr });
      if (isCancel(key) || key === "q") return counts;
      try {
        outcome = await act(context, item, key ?? "s", output);
      } catch (error) {
        if (errorCode(error) === "cancelled") return counts;
        output.note(describeError(error));
      }
      if (outcome) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    }
  }
  return counts;
}
