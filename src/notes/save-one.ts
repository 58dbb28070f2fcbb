import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { type SaveOptions, saveDrafts } from "./save-drafts.js";
import type { SavedNote } from "./save-notes.js";

/** The draft is an agent's. The call throws if it is not valid. */
export async function saveOne(
  context: Context,
  draft: unknown,
  options: SaveOptions,
): Promise<SavedNote & { warning?: string }> {
  const { saved, rejected, warnings } = await saveDrafts(context, [draft], { ...options, byAgent: true });
  if (!saved[0])
    throw new MementoError(
      "bad-input",
      `The note was not saved: ${rejected[0]?.problem}`,
      "Correct it and send it again.",
    );
  return { ...saved[0], ...(warnings.length > 0 && { warning: warnings.join(" ") }) };
}
