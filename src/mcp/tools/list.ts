import * as z from "zod";
import { redact } from "../../core/redact/redact.js";
import { listHeadings } from "../../notes/list.js";
import { hashOf } from "../../notes/open-note.js";
import { readNoteBytes } from "../../vault/note-file.js";
import { forReading, isFolder } from "../access.js";
import { notesResult, READS, type ToolSet, workingFolder } from "../tool.js";

const optional = (description: string) => z.string().optional().describe(description);

/** A note that is too large or cannot be read is still listed. */
function hashIfReadable(vault: string, path: string): string | undefined {
  try {
    return hashOf(readNoteBytes(vault, path));
  } catch {
    return undefined;
  }
}

export const addListTool: ToolSet = (server, loadContext) => {
  server.registerTool(
    "memento_list",
    {
      description:
        "List notes by path and title, newest first, 50 unless `limit` says otherwise. To find notes on a subject, use memento_search.",
      inputSchema: {
        project: optional("A project's name, or the absolute path of its checkout"),
        type: optional("Such as decision, bugfix or open-work"),
        tag: z.string().optional(),
        folder: optional("A folder of the vault, such as notes or fleeting"),
        since: optional("A date such as 2026-01-31, or an age such as 7d"),
        limit: z.int().min(1).default(50),
        include_hash: z.boolean().default(true).describe("Add each file's SHA-256"),
      },
      annotations: READS,
    },
    ({ tag, limit, include_hash, ...selection }) =>
      notesResult(loadContext, async () => {
        const context = forReading(await loadContext(), ...[selection.project].filter(isFolder));
        const project = selection.project === "." ? workingFolder(context) : selection.project;
        const notes = await listHeadings(
          context,
          { ...selection, project, tags: tag ? [tag] : [], forModel: true },
          limit,
        );
        return notes.map(({ path, title }) => ({
          path: redact(path),
          title,
          hash: include_hash ? hashIfReadable(context.vault, path) : undefined,
        }));
      }),
  );
};
