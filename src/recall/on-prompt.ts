import { injected, silence } from "./answer.js";
import { audit } from "./audit-log.js";
import { nameOf } from "./frame.js";
import { answerFromIndex, memoryOf, type RecallCall } from "./hook-call.js";
import { findPlace } from "./place.js";
import { recallForPrompt } from "./prompt.js";
import { whySkipped } from "./prompt-text.js";
import { remember } from "./session-memory.js";

/** The text to add to a prompt, which is empty for silence. */
export function onPrompt(call: RecallCall, prompt: string): string {
  const { context, sessionId, folder, now } = call;
  if (!context.settings.prompt_recall) return "";
  const skipped = whySkipped(prompt);
  const answer = skipped
    ? silence(skipped)
    : answerFromIndex(call, (shelves) =>
        recallForPrompt(context, shelves, {
          prompt,
          place: findPlace(context, folder),
          seen: memoryOf(call).seen,
          now,
        }),
      );
  if (answer.text) remember(context.folders, sessionId, { event: "prompt", names: injected(answer).map(nameOf) });
  audit(context.folders, { hook: "prompt", session: sessionId, about: prompt }, answer);
  return answer.text;
}
