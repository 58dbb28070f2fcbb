import { branchFate } from "../../checkout/branch-presence.js";
import { statOf, unlessMissing } from "../../core/files.js";
import { OPEN_FOR_MS } from "../../notes/left-open.js";
import { lastSettled } from "../../notes/open-work-times.js";
import { moveToTrash } from "../../notes/trash.js";
import { readClock } from "../../queue/clock.js";
import { commitPending } from "../../vault/commit.js";
import { readNoteText } from "../../vault/note.js";
import { readOpenItems } from "../../vault/open-items.js";
import { writeVault } from "../../vault/writer.js";
import type { TaskContext } from "./task.js";

/**
 * No later session will close the list of a branch that was merged or deleted. It goes to the trash, since nobody
 * finished it. What the person saved stays.
 */
export async function closeEndedBranches({ context, resources, projects }: TaskContext): Promise<void> {
  if (projects.length === 0 || !statOf(context.vault)) return;
  const index = resources.index(context);
  const { ageOf } = readClock(context.folders);
  const isList = (path: string): boolean =>
    readOpenItems(unlessMissing(() => readNoteText(context.vault, path)) ?? "") !== undefined;
  const ended = projects.flatMap((project) =>
    index
      .openWork(project.name)
      .filter(({ path, branch, created }) => {
        if (!branch || !isList(path)) return false;
        const fate = branchFate(context, project, branch);
        if (fate !== "absent") return fate === "merged";
        // A branch that this machine never had may live on another.
        return lastSettled(context, { project: project.name, branch }).hadBranch || ageOf(created) > OPEN_FOR_MS;
      })
      .map(({ path }) => path),
  );
  if (ended.length === 0) return;
  await writeVault(context, (writer) => {
    writer.describe("Close the open work of branches that have ended");
    for (const path of ended) if (isList(path)) moveToTrash(writer, path);
  });
  index.update(ended);
  await commitPending(context);
}
