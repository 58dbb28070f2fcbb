import type { Context } from "../config/context.js";
import { wantedCollections } from "./settings.js";

/** This task keeps the vault's QMD collection up to date. */
export async function refreshQmd({ context }: { context: Context }): Promise<void> {
  const name = context.settings.qmd_collection;
  if (!name || !wantedCollections(context).includes(name)) return;
  const { findQmd } = await import("./program.js");
  const { updateCollection } = await import("./update.js");
  const qmd = findQmd(context);
  if (qmd) await updateCollection(context, qmd, name);
}
