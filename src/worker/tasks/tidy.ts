import { liftSettledConflicts } from "../../upkeep/review/conflicts.js";
import { followLostSuccessors } from "../../upkeep/review/lost-successors.js";
import { commitPending } from "../../vault/commit.js";
import { refurnish } from "../../vault/template.js";
import type { Shift } from "./task.js";

export async function tidyVault({ context }: Shift): Promise<void> {
  if (await refurnish(context)) await commitPending(context);
  await followLostSuccessors(context);
  await liftSettledConflicts(context);
}
