import * as z from "zod";
import { redact } from "../../core/redact/redact.js";
import { appendToNote } from "../../notes/append.js";
import { linkResolver } from "../../vault/link-names.js";
import { asBodyText, asInlineText } from "../../vault/plain-text.js";
import { ADDS, jsonResult, type ToolSet } from "../tool.js";

export const addAppendTool: ToolSet = (server, loadContext) => {
  server.registerTool(
    "memento_append",
    {
      description: "Add text to an existing note, and change nothing that is there. For a new idea, use memento_store.",
      inputSchema: {
        path: z.string().describe("The note's path, file name or title"),
        text: z.string().describe("Markdown, without headings"),
        heading: z
          .string()
          .optional()
          .describe("The section to add it to, made if need be. Default: the end of the note"),
      },
      annotations: { ...ADDS, idempotentHint: false },
    },
    ({ path: name, text, heading }) =>
      jsonResult(async () => {
        const context = await loadContext();
        const addition = asBodyText(redact(text), linkResolver(context.vault));
        const section = heading && asInlineText(redact(heading));
        const { path, commitProblem } = await appendToNote(context, name, addition, section);
        return { path: redact(path), warning: commitProblem };
      }),
  );
};
