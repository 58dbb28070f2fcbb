import { captureFromHook } from "../capture.js";
import { runHook } from "../run-hook.js";

runHook("SessionEnd", (call) => captureFromHook(call, "session-end"));
