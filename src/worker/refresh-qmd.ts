import type { Context } from "../config/context.js";
import { logActivity, problemText } from "../queue/activity-log.js";
import { wantedCollections } from "../search/qmd/wanted.js";

/** Keeps the vault's QMD collection up to date. It never throws: the notes are already saved. */
export async function refreshQmd(context: Context): Promise<void> {
  const name = context.settings.qmd_collection;
  try {
    if (!name || !wantedCollections(context).includes(name)) return;
    const { findQmd } = await import("../search/qmd/program.js");
    const { updateCollection } = await import("../search/qmd/update.js");
    const qmd = findQmd(context);
    if (qmd) await updateCollection(context, qmd, name);
  } catch (error) {
    logActivity(context.folders, "updating QMD failed", { problem: problemText(error) });
  }
}
