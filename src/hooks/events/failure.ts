import { answerTool } from "../recall-tool.js";
import { runHook } from "../run-hook.js";

runHook("PostToolUseFailure", answerTool);
