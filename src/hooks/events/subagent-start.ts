import { onSubagent } from "../../recall/actions/on-subagent.js";
import { IndexPool } from "../../recall/index-pool.js";
import { recallCall } from "../recall.js";
import { runHook } from "../run-hook.js";
import { updateWatchList } from "../watch.js";

runHook("SubagentStart", (hook) => {
  const call = recallCall(hook, new IndexPool());
  const context = call && onSubagent(call);
  updateWatchList(hook, call);
  return { context };
});
