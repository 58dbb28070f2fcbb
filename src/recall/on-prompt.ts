import { injected, silence } from "./answer.js";
import { audit } from "./audit-log.js";
import { nameOf } from "./frame.js";
import { answerFromIndex, memoryOf, type RecallCall } from "./hook-call.js";
import { type PromptAnswer, type PromptRequest, recallForPrompt } from "./notes-for-prompt.js";
import { findPlace } from "./place.js";
import { whySkipped } from "./prompt-text.js";
import { recordSessionEvent } from "./session-memory.js";

export function promptRequest(call: RecallCall, prompt: string): PromptRequest {
  return { prompt, place: findPlace(call.context, call.folder), seen: memoryOf(call).seen, now: call.now };
}

/**
 * The text to add to the prompt is empty when recall stays silent. `warm` is the models' or PostgreSQL's answer, if it
 * came in time.
 */
export function onPrompt(call: RecallCall, prompt: string, warm?: PromptAnswer): string {
  const { context, sessionId } = call;
  if (!context.settings.prompt_recall) return "";
  const skipped = whySkipped(prompt);
  const local = skipped
    ? silence(skipped)
    : answerFromIndex(
        call,
        (indexedVaults) => warm ?? recallForPrompt(context, indexedVaults, promptRequest(call, prompt)),
      );
  // A vault on the server has its say even where there is no index yet.
  const answer = warm ?? local;
  if (answer.text)
    recordSessionEvent(context.folders, sessionId, { event: "prompt", names: injected(answer).map(nameOf) });
  audit(context.folders, { hook: "prompt", session: sessionId, about: prompt }, answer);
  return answer.text;
}
