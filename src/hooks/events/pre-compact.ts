import { captureFromHook } from "../capture.js";
import { runHook } from "../run-hook.js";

runHook("PreCompact", (call) => captureFromHook(call, "pre-compact"));
