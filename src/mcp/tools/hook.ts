import * as z from "zod";
import { readLastTurn } from "../../coding-agents/claude/last-turn.js";
import { hookAnswer, recallCall } from "../../hooks/recall.js";
import { actionOf } from "../../hooks/recall-tool.js";
import { hookCall, hookOutput, logHookFailure } from "../../hooks/run-hook.js";
import { updateWatchList } from "../../hooks/watch.js";
import { usesPostgres } from "../../postgres/settings.js";
import { onAction } from "../../recall/actions/on-action.js";
import type { Answer } from "../../recall/answer.js";
import { memoryOf, type RecallCall } from "../../recall/hook-call.js";
import { IndexPool } from "../../recall/index-pool.js";
import { onPastWorkPrompt, onPrompt, promptRequest } from "../../recall/on-prompt.js";
import { whySkipped } from "../../recall/prompt-text.js";
import { whyOffHere } from "../access.js";
import { type ToolSet, textResult } from "../tool.js";
import { warmModels } from "../warm/warm-models.js";

const optional = z.string().optional();

async function onWarmPrompt(call: RecallCall, prompt: string, transcript?: string): Promise<Answer> {
  const { context } = call;
  const lastTurn = () => readLastTurn(transcript);
  if (!context.settings.prompt_recall || whySkipped(prompt)) return onPrompt(call, prompt, lastTurn);
  const pastWork = await onPastWorkPrompt(call, prompt);
  if (pastWork) return pastWork;
  const request = () => promptRequest(call, prompt);
  const answer = usesPostgres(context)
    ? await (await import("../warm/warm-postgres.js")).recallOnServer(call, request())
    : await warmModels.recall(context, request);
  return onPrompt(call, prompt, lastTurn, answer);
}

/** This is the warm path: a process that is already running answers the prompt and file hooks. */
export const addHookTool: ToolSet = (server, loadContext) => {
  const indexedVaults = new IndexPool();
  server.registerTool(
    "memento_hook",
    {
      description: "For Claude Code's hooks only. To find notes, use memento_search.",
      inputSchema: {
        prompt: optional,
        file_path: optional,
        session_id: optional,
        agent_id: optional,
        cwd: optional,
        transcript_path: optional,
        tool_name: optional,
        notebook_path: optional,
        command: optional,
        error: optional,
      },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async (payload) => {
      // A hook that names a file and no tool is a read.
      const tool = payload.tool_name || (payload.file_path && "Read");
      const action = actionOf({ tool_name: tool, tool_input: payload, error: payload.error });
      const event = payload.error ? "PostToolUseFailure" : action ? "PreToolUse" : "UserPromptSubmit";
      if (!action && payload.prompt === undefined) return textResult("");
      try {
        const loaded = await loadContext();
        const hook = whyOffHere(loaded) ? undefined : hookCall(loaded, payload);
        const call = hook && recallCall(hook, indexedVaults);
        if (!call || (call.context.settings.skip_unattended && memoryOf(call).isSkipped)) return textResult("");
        const answer = action
          ? onAction(call, action)
          : await onWarmPrompt(call, payload.prompt ?? "", payload.transcript_path);
        // The list is not needed before the model's first tool call, so the prompt does not wait for it.
        if (!action) setImmediate(updateWatchList, hook, call);
        return textResult(hookOutput(event, hookAnswer(call, answer)));
      } catch (error) {
        // Claude Code would show an error result to the user at every prompt.
        logHookFailure(event, error);
        return textResult("");
      }
    },
  );
};
