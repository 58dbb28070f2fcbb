import { wakeWorker } from "../../queue/worker-process.js";
import { captureFromHook } from "../capture.js";
import { runHook } from "../run-hook.js";
import { listenAtEnd } from "../snapshot.js";

runHook("SessionEnd", async (call) => {
  await captureFromHook(call, "session-end");
  if (listenAtEnd(call)) wakeWorker(call.context);
  return undefined;
});
