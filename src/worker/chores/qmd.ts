import { wantedCollections } from "../../search/qmd/wanted.js";
import type { Shift } from "./chore.js";

/** Keeps the vault's QMD collection up to date. */
export async function refreshQmd({ context }: Pick<Shift, "context">): Promise<void> {
  const name = context.settings.qmd_collection;
  if (!name || !wantedCollections(context).includes(name)) return;
  const { findQmd } = await import("../../search/qmd/program.js");
  const { updateCollection } = await import("../../search/qmd/update.js");
  const qmd = findQmd(context);
  if (qmd) await updateCollection(context, qmd, name);
}
