import * as z from "zod";
import { captureReport } from "../../triage/reported-session.js";
import { requireNoteSize, whyOffHere } from "../access.js";
import { ADDS, jsonResult, type ToolSet, workingFolder } from "../tool.js";

export const addCaptureTool: ToolSet = (server, loadContext) => {
  server.registerTool(
    "memento_capture",
    {
      description:
        "Record a finished piece of work: a line in the daily log, and its summary as a note. For agents without Memento's hooks. Sessions of Claude Code, Codex and Gemini CLI are captured by those, without it.",
      inputSchema: {
        session_summary: z
          .string()
          .describe("What was done and decided, and why. The first sentence becomes the title"),
        cwd: z.string().optional().describe("The working directory, which gives the project"),
        branch: z.string().optional(),
        files_edited: z.array(z.string()).default([]),
        session_id: z.string().optional(),
        agent: z.string().default("unknown").describe("Your name, such as cursor"),
        fleeting_only: z.boolean().default(false).describe("Only the line in the log, for work that taught nothing"),
      },
      annotations: { ...ADDS, idempotentHint: true },
    },
    (input) =>
      jsonResult(async () => {
        const context = await loadContext();
        const off = whyOffHere(context);
        if (off) return { skipped: off };
        requireNoteSize(input);
        const result = await captureReport(context, {
          summary: input.session_summary,
          folder: workingFolder(context, input.cwd),
          agent: input.agent,
          filesEdited: input.files_edited,
          branch: input.branch,
          id: input.session_id,
          lineOnly: input.fleeting_only,
        });
        if ("off" in result) return { skipped: result.off };
        const { id, project, log, note, commitProblem } = result;
        return { session_id: id, project, fleeting: log, note_path: note, warning: commitProblem };
      }),
  );
};
