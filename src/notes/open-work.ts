import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { redact } from "../core/redact/redact.js";
import { findRepository } from "../core/repository.js";
import { cut, oneLine } from "../core/text.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { ensureVault } from "../vault/create.js";
import { type Draft, MAX_TITLE_CHARS, parseDraft } from "../vault/draft.js";
import { slugify } from "../vault/file-name.js";
import { linkResolver } from "../vault/link-names.js";
import { formatBody, formatFrontmatter } from "../vault/note-text.js";
import { asBodyText } from "../vault/plain-text.js";
import { findProject } from "../vault/project.js";
import { AGENT_TAG } from "../vault/tags.js";
import { editVault } from "./edit.js";
import { markSettled } from "./open-work-times.js";
import { moveToTrash } from "./trash.js";

export interface OpenWorkResult {
  path?: string;
  /** These notes held the earlier open work, and were moved to the trash. */
  replaced: string[];
  commitProblem?: string;
}

function onlyDraft(proposals: unknown[]): Draft | undefined {
  if (proposals.length > 1)
    throw new MementoError("bad-input", "Open work is one note", "Send one draft, or none to close it.");
  const parsed = proposals.length === 1 ? parseDraft(proposals[0]) : { draft: undefined };
  if ("problem" in parsed)
    throw new MementoError("bad-input", `Nothing was saved: ${parsed.problem}`, "Correct it and send it again.");
  return parsed.draft;
}

/**
 * The single draft becomes the open work of the project and branch in `folder`. With no draft, the open work there is
 * closed.
 */
export async function saveOpenWork(
  context: Context,
  proposals: unknown[],
  { folder, byAgent, sessionId }: { folder: string; byAgent: boolean; sessionId?: string },
): Promise<OpenWorkResult> {
  const draft = onlyDraft(proposals);
  await ensureVault(context);
  const project = findProject(context, folder).name;
  const branch = oneLine(redact(findRepository(folder, context.folders.home)?.branch ?? "")) || undefined;
  const earlier = (): Promise<{ path: string }[]> =>
    withFreshIndex(context, (database) =>
      database.all(
        "SELECT path FROM notes WHERE role = 'open-work' AND project = ? AND branch IS ?",
        project.toLowerCase(),
        branch ?? null,
      ),
    );
  return editVault(context, async (writer): Promise<OpenWorkResult> => {
    const replaced = (await earlier()).map(({ path }) => path);
    writer.describe(`${draft ? "Save" : "Close"} the open work on ${project}${branch ? ` (${branch})` : ""}`);
    for (const path of replaced) moveToTrash(writer, path);
    markSettled(context, { project, branch }, { time: Date.now() });
    if (!draft) return { replaced };
    const body = asBodyText(redact(draft.body), linkResolver(context.vault));
    const title = cut(oneLine(redact(draft.title)), MAX_TITLE_CHARS);
    const tags = byAgent ? [AGENT_TAG] : [];
    const origin = { project, branch, date: new Date(), session_id: sessionId && oneLine(redact(sessionId)) };
    const text =
      formatFrontmatter({ title, type: "open-work", tags, source: "manual", ...origin }) + formatBody(body, [], []);
    const name = `notes/${slugify(`open work ${project} ${branch ?? ""}`, "open-work")}`;
    for (let number = 1; ; number++) {
      const path = number === 1 ? `${name}.md` : `${name}-${number}.md`;
      if (writer.create(path, text)) return { path, replaced };
    }
  });
}
