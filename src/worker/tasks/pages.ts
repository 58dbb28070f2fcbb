import { updatePagesForCommit } from "../../notes/project-pages.js";
import { commitPending } from "../../vault/commit.js";
import type { TaskContext } from "./task.js";

/** The pages follow what the other tasks changed, and what the person did in an editor. */
export async function updateProjectPages({ context }: TaskContext): Promise<void> {
  await updatePagesForCommit(context);
  await commitPending(context);
}
