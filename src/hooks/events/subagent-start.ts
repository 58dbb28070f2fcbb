import { onSubagent } from "../../recall/actions/on-subagent.js";
import { IndexPool } from "../../recall/index-pool.js";
import { recallCall } from "../recall.js";
import { runHook } from "../run-hook.js";

runHook("SubagentStart", (hook) => {
  const call = recallCall(hook, new IndexPool());
  return call && { context: onSubagent(call) };
});
