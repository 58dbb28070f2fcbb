import { runHook } from "../run-hook.js";
import { listen } from "../snapshot.js";

// Any output would make Claude Code take another turn.
runHook("Stop", listen);
