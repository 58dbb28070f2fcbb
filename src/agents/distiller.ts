import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { isObject } from "../core/files.js";
import { askWithinCaps } from "../llm/daily-cap.js";
import { type Model, type ModelRequest, WILL_RETRY } from "../llm/model.js";
import type { Ledger } from "../queue/ledger.js";
import type { DistilContext } from "./distil-context.js";
import { buildRequest, type PartInfo } from "./distiller-request.js";
import { touchedDoubtfulNotes } from "./doubts/touched-notes.js";
import { findNearbyNotes } from "./nearby-notes.js";
import { extractStatements } from "./offline-distiller.js";

const TAGS_IN_PROMPT = 60;

/**
 * A distiller proposes notes for one part of a session. Nothing that it says is trusted until `checkDrafts` accepts it.
 */
export interface Distiller {
  backend: string;
  propose(distilContext: DistilContext, partInfo: PartInfo): Promise<Record<string, unknown> & { notes: unknown[] }>;
}

/** The result is exactly what a model is sent. */
export async function requestFor(distilContext: DistilContext, partInfo: PartInfo): Promise<ModelRequest> {
  const { index, part } = distilContext;
  const nearby = await findNearbyNotes(distilContext);
  const doubtful = touchedDoubtfulNotes(distilContext).filter(({ path }) => !nearby.some((note) => note.path === path));
  return buildRequest(part, partInfo, [...nearby, ...doubtful], index.commonTags(TAGS_IN_PROMPT));
}

/** Without a model, the distiller extracts statements word for word. */
export function distillerOf(context: Context, ledger: Ledger, model: Model | undefined): Distiller {
  if (!model) return { backend: "offline", propose: async ({ part }) => ({ notes: extractStatements(part) }) };
  return {
    backend: model.backend,
    async propose(distilContext, partInfo) {
      const answer = await askWithinCaps(model, await requestFor(distilContext, partInfo), ledger, context.settings);
      if (isObject(answer) && Array.isArray(answer.notes)) return { ...answer, notes: answer.notes };
      throw new MementoError("model", "The model's answer holds no list of notes", WILL_RETRY);
    },
  };
}
