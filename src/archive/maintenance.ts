import type { Context } from "../config/context.js";
import { sleep } from "../core/time.js";
import { openEmbedder } from "../semantic/embedder.js";
import { isSemanticOn } from "../semantic/locations.js";
import { removeExpired } from "./store.js";
import { hasTurnIndex, withTurnIndex } from "./turn-index.js";
import { embedTurns, unembeddedSessions } from "./turn-vectors.js";

const EMBED_AT_A_TIME_MS = 3000;
/** The pause is long enough for a waiting search to get the index. */
const BREATHER_MS = 200;

/**
 * This worker task applies retention, which the index must follow, and then embeds for as long as nothing else is
 * wanted.
 */
export async function maintainArchive(context: Context, isNeededElsewhere: () => boolean): Promise<void> {
  removeExpired(context);
  const usesMeaning = isSemanticOn(context);
  if (!usesMeaning && !hasTurnIndex(context)) return;
  const waiting = await withTurnIndex(context, (database) =>
    unembeddedSessions(database, context.settings.semantic_model),
  );
  const embedder = usesMeaning && waiting.length > 0 ? await openEmbedder(context) : undefined;
  while (embedder && !isNeededElsewhere()) {
    if (await withTurnIndex(context, (database) => embedTurns(database, context, embedder, EMBED_AT_A_TIME_MS))) return;
    await sleep(BREATHER_MS);
  }
}
