import { wakeWorker } from "../../queue/worker-process.js";
import { captureFromHook } from "../capture.js";
import { runHook } from "../run-hook.js";
import { snapshotAtSessionEnd } from "../snapshot.js";

runHook("SessionEnd", async (call) => {
  await captureFromHook(call, "session-end");
  if (snapshotAtSessionEnd(call)) wakeWorker(call.context);
  return undefined;
});
