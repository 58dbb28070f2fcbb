import type { Context } from "../config/context.js";
import { removeExpired } from "./store.js";
import { hasTurnIndex, withTurnIndex } from "./turn-index.js";

/** The worker's chore. The index is first built by a search; from then on it must forget what the archive forgets. */
export async function tendArchive(context: Context): Promise<void> {
  removeExpired(context);
  if (hasTurnIndex(context)) await withTurnIndex(context, () => {});
}
