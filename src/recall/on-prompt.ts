import { type Answer, injected, silence } from "./answer.js";
import { audit } from "./audit-log.js";
import { nameOf } from "./frame.js";
import { answerFromIndex, memoryOf, type RecallCall } from "./hook-call.js";
import { withLateRules } from "./late-rules.js";
import {
  PROMPT_BUDGET,
  type PromptAnswer,
  type PromptRequest,
  promptRequestFor,
  recallForPrompt,
} from "./notes-for-prompt.js";
import { isForRecall, whySkipped } from "./prompt-text.js";
import { startTurn } from "./screen-line.js";
import { recordSessionEvent, type SessionMemory } from "./session-memory.js";
import type { LastTurn } from "./session-topic.js";
import { loadPastWork } from "./timeline/on-demand.js";
import { withTopic } from "./with-topic.js";

const seenAtPrompts = ({ seen, rules = [] }: SessionMemory): Set<string> => new Set([...seen, ...rules]);

export function promptRequest(call: RecallCall, prompt: string): PromptRequest {
  const { context, folder, now } = call;
  const request = { prompt, place: call.placeOf(folder), seen: seenAtPrompts(memoryOf(call)), now };
  return call.indexedVaults.use(context, (open) => promptRequestFor(open, request)).result ?? request;
}

/** Call this first. The result is undefined unless the prompt asks what was done, and the vault can say. */
export async function onPastWorkPrompt(call: RecallCall, prompt: string): Promise<Answer | undefined> {
  const { context, sessionId, folder, now } = call;
  const answerPastWork = context.settings.prompt_recall && (await loadPastWork(prompt));
  if (!answerPastWork || !isForRecall(prompt)) return undefined;
  const answer = answerFromIndex(call, (indexedVaults) => {
    const request = { prompt, place: call.placeOf(folder), now };
    return answerPastWork(context, indexedVaults, request, PROMPT_BUDGET.chars) ?? silence("no-match");
  });
  if (!answer.text) return undefined;
  startTurn(call);
  audit(context.folders, { hook: "prompt", session: sessionId, about: prompt }, answer);
  return answer;
}

/** The text is empty for silence. `warm` is the models' or PostgreSQL's answer, if it came in time. */
export function onPrompt(call: RecallCall, prompt: string, lastTurn: () => LastTurn, warm?: PromptAnswer): Answer {
  const { context, sessionId, folder, now } = call;
  startTurn(call);
  if (!context.settings.prompt_recall) return silence("switched-off");
  const local: PromptAnswer = isForRecall(prompt)
    ? answerFromIndex(call, (indexedVaults) => {
        const memory = memoryOf(call);
        const { listed, earlier, rules } = memory;
        const seen = seenAtPrompts(memory);
        const request = promptRequestFor(indexedVaults, { prompt, place: call.placeOf(folder), seen, now });
        const byPrompt = warm ?? recallForPrompt(context, indexedVaults, request);
        const onTopic = withTopic(context, indexedVaults, request, byPrompt, { ...lastTurn(), earlier, listed });
        return rules ? withLateRules(context, indexedVaults, request, onTopic) : onTopic;
      })
    : silence(whySkipped(prompt) ?? "empty");
  // A vault on the server has its say even where there is no index yet.
  const answer = local.topic ? local : (warm ?? local);
  if (answer.text || answer.topic)
    recordSessionEvent(context.folders, sessionId, {
      event: "prompt",
      names: injected(answer).map(nameOf),
      ...answer.topic,
    });
  audit(context.folders, { hook: "prompt", session: sessionId, about: prompt }, answer);
  return answer;
}
