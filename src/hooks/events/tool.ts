import { IndexPool } from "../../recall/index-pool.js";
import { onRead } from "../../recall/on-read.js";
import { fileBeingRead, recallCall } from "../recall.js";
import { runHook } from "../run-hook.js";

runHook("PreToolUse", (hook) => {
  const [call, file] = [recallCall(hook, new IndexPool()), fileBeingRead(hook)];
  return call && file ? { context: onRead(call, file) } : undefined;
});
