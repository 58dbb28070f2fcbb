import * as z from "zod";
import { redact } from "../../core/redact/redact.js";
import { giveFeedback } from "../../recall/give-feedback.js";
import { VERDICTS } from "../../vault/feedback.js";
import { forWriting } from "../access.js";
import { ADDS, jsonResult, type ToolSet } from "../tool.js";

export const addFeedbackTool: ToolSet = (server, loadContext) => {
  server.registerTool(
    "memento_feedback",
    {
      description:
        'Call this when the user says that a note from <memento-notes> is wrong or outdated ("that note is wrong"), was beside the point ("that was irrelevant") or helped, or when you have found one to be false. It changes what later sessions are given, and can be undone.',
      inputSchema: {
        note: z.string().describe("The note's five-character id or its path, as recall gave it, or its title"),
        verdict: z
          .enum(VERDICTS)
          .describe("wrong: out of recall until the user reviews it. noise: true, but not wanted here. helpful"),
        reason: z.string().optional().describe("One sentence, in the user's words if they gave a reason"),
      },
      annotations: { ...ADDS, idempotentHint: true },
    },
    ({ note, verdict, reason }) =>
      jsonResult(async () => {
        const given = await giveFeedback(forWriting(await loadContext()), note, verdict, reason);
        const { path, title, effect, commitProblem } = given;
        return { path: redact(path), title, verdict, effect: redact(effect), warning: commitProblem };
      }),
  );
};
