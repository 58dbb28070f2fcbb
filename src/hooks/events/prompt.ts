import { IndexPool } from "../../recall/index-pool.js";
import { onPrompt } from "../../recall/on-prompt.js";
import { field } from "../payload.js";
import { recallCall } from "../recall.js";
import { runHook } from "../run-hook.js";

runHook("UserPromptSubmit", (hook) => {
  const call = recallCall(hook, new IndexPool());
  return call && { context: onPrompt(call, field(hook.payload, "prompt") ?? "") };
});
