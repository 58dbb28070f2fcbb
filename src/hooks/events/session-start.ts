import { runHook } from "../run-hook.js";
import { startSession } from "../start-session.js";

runHook("SessionStart", (call) => ({ message: startSession(call) }));
