import { OpenShelves } from "../../recall/index-pool.js";
import { onPrompt } from "../../recall/on-prompt.js";
import { field } from "../payload.js";
import { recallCall } from "../recall.js";
import { runHook } from "../run-hook.js";

runHook("UserPromptSubmit", (hook) => {
  const call = recallCall(hook, new OpenShelves());
  return call && { context: onPrompt(call, field(hook.payload, "prompt") ?? "") };
});
