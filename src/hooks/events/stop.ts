import { listen } from "../listen.js";
import { runHook } from "../run-hook.js";

// Any output would make Claude Code take another turn.
runHook("Stop", listen);
