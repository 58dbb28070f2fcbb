import * as z from "zod";
import type { Context } from "../../config/context.js";
import { MementoError } from "../../core/errors.js";
import { redact } from "../../core/redact/redact.js";
import { appendToNote } from "../../notes/append.js";
import { findNote } from "../../notes/open-note.js";
import { saveOne } from "../../notes/save-one.js";
import { linkResolver } from "../../vault/link-names.js";
import { asBodyText, asInlineText } from "../../vault/plain-text.js";
import { isStandingFile } from "../../vault/standing-files.js";
import { forWriting, requireNoteSize } from "../access.js";
import { ADDS, jsonResult, type ToolSet } from "../tool.js";

/** Every session is given `core/` and memory.md as the user's words, so an agent's text waits beside them for the user. */
async function propose(context: Context, target: string, text: string): Promise<{ path: string; warning: string }> {
  if (text.trim() === "") throw new MementoError("bad-input", "There is no text to append", "Give some.");
  const draft = { title: `An agent's proposal for ${target}`, body: text, certainty: 1 };
  const saved = await saveOne(context, draft, { folder: context.vault, project: null, source: "mcp-proposal" });
  const advice = `Only the user writes ${redact(target)}, so it is unchanged. Tell them that your text waits in ${saved.path}.`;
  return { path: saved.path, warning: [advice, saved.warning].filter(Boolean).join(" ") };
}

export const addAppendTool: ToolSet = (server, loadContext) => {
  server.registerTool(
    "memento_append",
    {
      description:
        "Add text to an existing note, and change nothing that is there. core/ and memory.md are the user's to write. For a new idea, use memento_store.",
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
        requireNoteSize({ text, heading });
        const context = forWriting(await loadContext());
        const target = await findNote(context, name);
        if (isStandingFile(context, target)) return propose(context, target, text);
        const addition = asBodyText(redact(text), linkResolver(context.vault));
        const section = heading && asInlineText(redact(heading));
        const { path, commitProblem } = await appendToNote(context, target, addition, section);
        return { path: redact(path), warning: commitProblem };
      }),
  );
};
