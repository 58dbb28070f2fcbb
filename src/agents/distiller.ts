import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { isObject } from "../core/files.js";
import { askWithinCaps } from "../llm/daily-cap.js";
import { type Model, type ModelRequest, WILL_RETRY } from "../llm/model.js";
import type { Ledger } from "../queue/ledger.js";
import type { Grounds } from "./distil-context.js";
import { buildRequest, type Setting } from "./distiller-request.js";
import { notesNear } from "./nearby-notes.js";
import { liftStatements } from "./offline-distiller.js";

const TAGS_IN_PROMPT = 60;

/** Proposes notes for one part of a session. Nothing that it says is trusted: see `checkDrafts`. */
export interface Distiller {
  backend: string;
  propose(grounds: Grounds, setting: Setting): Promise<unknown[]>;
}

/** Exactly what a model is sent. */
export async function requestFor(grounds: Grounds, setting: Setting): Promise<ModelRequest> {
  const { vault, index, part, project, sessionId, neighbours } = grounds;
  return buildRequest(
    part,
    setting,
    await notesNear(vault, index, part, project.name, sessionId, neighbours),
    index.commonTags(TAGS_IN_PROMPT),
  );
}

/** Without a model, it lifts statements word for word. */
export function distillerOf(context: Context, ledger: Ledger, model: Model | undefined): Distiller {
  if (!model) return { backend: "offline", propose: async ({ part }) => liftStatements(part) };
  return {
    backend: model.backend,
    async propose(grounds, setting) {
      const answer = await askWithinCaps(model, await requestFor(grounds, setting), ledger, context.settings);
      if (isObject(answer) && Array.isArray(answer.notes)) return answer.notes;
      throw new MementoError("model", "The model's answer holds no list of notes", WILL_RETRY);
    },
  };
}
