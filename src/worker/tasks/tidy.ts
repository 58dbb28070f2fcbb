import { liftSettledConflicts } from "../../upkeep/review/conflicts.js";
import { followLostSuccessors } from "../../upkeep/review/lost-successors.js";
import { commitPending } from "../../vault/commit.js";
import { upgradeTemplate } from "../../vault/template.js";
import type { TaskContext } from "./task.js";

export async function tidyVault({ context }: TaskContext): Promise<void> {
  if (await upgradeTemplate(context)) await commitPending(context);
  await followLostSuccessors(context);
  await liftSettledConflicts(context);
}
