import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { unlessMissing } from "../core/files.js";
import { redact } from "../core/redact/redact.js";
import { readOwnLines } from "../queue/session-marks.js";
import { readNotes, readNoteText } from "../vault/note.js";
import { idOf, stemOf } from "../vault/paths.js";
import type { Project } from "../vault/project.js";
import { dailyLogPath, type NoteLink } from "../vault/session-lines.js";
import { readForgotten } from "../vault/tombstones.js";
import { writeVault } from "../vault/writer.js";
import { changeLine, hasModelsSummary, linesOfSession } from "./session-line.js";

/* Once a model has read a session, its line says what the session achieved and links to its notes. */

/** Memento's own notes have unique names, while one of the person's may share its name with another folder's. */
function linksTo(vault: string, paths: string[]): NoteLink[] {
  return readNotes(vault, paths)
    .map(({ path, title }) => ({ name: /^notes\/[^/]+$/.test(path) ? stemOf(path) : idOf(path), title: redact(title) }))
    .filter(({ name }) => !/[[\]|#^]/.test(name));
}

/**
 * The session's line of that day gains the summary, which is redacted, and links to the notes at `paths`. Doing it
 * again changes nothing. A line that the person changed or removed is left so. The caller commits.
 */
export async function summariseLine(
  context: Context,
  project: Project,
  line: { id: string; day: string },
  summary: string | undefined,
  paths: string[],
): Promise<void> {
  if (!summary && paths.length === 0) return;
  await writeVault(context, (writer) => {
    if (readForgotten(context.vault).hasSession(line.id)) return;
    const links = linksTo(context.vault, paths);
    writer.describe(`Summarise session ${line.id.slice(0, 8)} in ${project.name}`);
    changeLine(writer, project, line, (lines) => {
      const replaces = lines.findLast(({ isOwn }) => isOwn);
      if (!replaces) return undefined;
      const { session } = replaces;
      const notes = [...new Map([...session.notes, ...links].map((link) => [link.name, link])).values()];
      const told = { ...session, summary: summary || session.summary, notes };
      return { session: told, replaces, isSummary: Boolean(summary) };
    });
  });
}

/** The line is the only place that keeps a summary, so that forgetting or editing it leaves no copy. */
export function earlierSummary({ vault, folders }: Context, id: string): string | undefined {
  const own = readOwnLines(folders, id);
  const day = Object.keys(own.summaries ?? {})
    .sort()
    .at(-1);
  const log = day && unlessMissing(() => readNoteText(vault, dailyLogPath(day)));
  const lines = day && log ? linesOfSession(log, day, id, own) : [];
  return lines.findLast(({ session }) => hasModelsSummary(session, own))?.session.summary;
}

/** A note links to its day only if there is a log to open. */
export const loggedDay = (vault: string, day: string | undefined): string | undefined =>
  day && existsSync(join(vault, dailyLogPath(day))) ? day : undefined;
