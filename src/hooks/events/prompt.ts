import { readLastTurn } from "../../coding-agents/claude/last-turn.js";
import { IndexPool } from "../../recall/index-pool.js";
import { onPastWorkPrompt, onPrompt } from "../../recall/on-prompt.js";
import { field } from "../payload.js";
import { hookAnswer, recallCall } from "../recall.js";
import { runHook } from "../run-hook.js";
import { updateWatchList } from "../watch.js";

runHook("UserPromptSubmit", async (hook) => {
  const call = recallCall(hook, new IndexPool());
  const lastTurn = () => (hook.agent?.transcript.lastTurn ?? readLastTurn)(field(hook.payload, "transcript_path"));
  const prompt = field(hook.payload, "prompt") ?? "";
  const answer = call && hookAnswer(call, (await onPastWorkPrompt(call, prompt)) ?? onPrompt(call, prompt, lastTurn));
  updateWatchList(hook, call);
  return answer;
});
