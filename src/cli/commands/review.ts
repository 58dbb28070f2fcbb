import { MementoError } from "../../core/errors.js";
import { oneLine, plural } from "../../core/text.js";
import { shownToCaller } from "../../notes/excluded-work.js";
import { listHeadings } from "../../notes/list.js";
import { findNote } from "../../notes/open-note.js";
import { isConflictCopy } from "../../search/note-role.js";
import { isOnlyImported, type ReviewItem, reviewQueue } from "../../upkeep/review/queue.js";
import { keepNewNotes, keepNote, retireNote } from "../../upkeep/review/verdicts.js";
import type { Invocation } from "../command.js";
import { hasTerminal } from "../confirm.js";
import { reportEdit } from "../editing.js";
import { queueLines, reinstatedLine } from "../review-lines.js";

interface Options {
  project?: string;
  list?: boolean;
  all?: boolean;
  keep?: boolean;
  archive?: boolean;
  keepNew?: boolean;
}

export default async function review({ context, args: [name], options, output }: Invocation<Options>): Promise<void> {
  const path = name === undefined ? undefined : await findNote(context, name);
  if (options.keep || options.archive) {
    if (!path)
      throw new MementoError("bad-input", "No note is named", "Name one, or use --keep-new for all new notes.");
    if (options.keep) {
      const kept = await keepNote(context, path);
      return reportEdit(output, kept, `Kept ${kept.path}`);
    }
    const retired = await retireNote(context, path);
    reportEdit(output, retired, `${isConflictCopy(path) ? "Trashed" : "Archived"} as ${retired.path}`);
    for (const older of retired.reinstated) output.note(reinstatedLine(older));
    return;
  }

  const queue = shownToCaller(context, await reviewQueue(context, options.project)).filter(
    (item) => !path || item.path === path || item.copies.includes(path),
  );
  // An import writes dozens of notes that need nobody, unless they are held until they are kept.
  const showsAll = options.all || path !== undefined || context.settings.hold_for_review;
  const isShown = (item: ReviewItem): boolean => showsAll || !isOnlyImported(item);
  const shown = queue.filter(isShown);
  const leftOut =
    shown.length < queue.length &&
    `${plural(queue.length - shown.length, "note")} from past sessions ${queue.length - shown.length > 1 ? "are" : "is"} in use, and can stay unread. To see them: memento review --all`;
  if (options.keepNew) {
    const kept = queue.filter(({ concerns }) => concerns[0] === "new").map((item) => item.path);
    const { commitProblem } = await keepNewNotes(context, kept);
    output.result({ kept }, () => [`Kept ${plural(kept.length, "new note")}.`]);
    if (commitProblem) output.note(commitProblem);
  } else if (shown.length === 0 || options.list || output.json || !hasTerminal()) {
    output.result(queue, () => [...queueLines(shown, output), leftOut]);
    if (
      queue.length === 0 &&
      options.project &&
      (await listHeadings(context, { project: options.project }, 1)).length === 0
    )
      output.note(`No note belongs to a project called ${oneLine(options.project)}.`);
    if (shown.length > 0 && !output.json && !options.list)
      output.note("Run it in a terminal to go through them, or `memento review NOTE --keep` or `--archive`.");
  } else {
    const { reviewInteractively } = await import("../review-interactive.js");
    const done = [...(await reviewInteractively(context, shown, output))].map(
      ([outcome, count]) => `${count} ${outcome}`,
    );
    const left = (await reviewQueue(context, options.project)).filter(isShown).length;
    output.result({}, () => [`${[...done, `${left} left to review`].join(", ")}.`, leftOut]);
  }
}
