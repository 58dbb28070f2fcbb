import { runHook } from "../run-hook.js";
import { startSession } from "../start-session.js";

// The plugin runs this for a session that started before the program was built. It is too late for a briefing.
runHook("SessionStart", (hook) => void startSession(hook));
