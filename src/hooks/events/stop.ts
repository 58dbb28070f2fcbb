import { runHook } from "../run-hook.js";
import { snapshotFromHook } from "../snapshot.js";

// Any output would make Claude Code take another turn.
runHook("Stop", snapshotFromHook);
