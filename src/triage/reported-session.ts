import { relative } from "node:path";
import type { Context } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import { type OffReason, whyOff } from "../config/off-switches.js";
import { MementoError } from "../core/errors.js";
import { realPath } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { redact } from "../core/redact/redact.js";
import { findRepository } from "../core/repository.js";
import { cut, oneLine, plural } from "../core/text.js";
import { localDay } from "../core/time.js";
import { refreshForHooks } from "../notes/edit.js";
import { saveNotes } from "../notes/save-notes.js";
import { checkoutsWorkedOn } from "../notes/worked-on.js";
import { commitPending } from "../vault/commit.js";
import { ensureVault } from "../vault/create.js";
import { AGENT_TAG } from "../vault/tags.js";
import { readForgotten } from "../vault/tombstones.js";
import { logLine } from "./session-line.js";

const TITLE_CHARS = 100;
const STORY_CHARS = 240;

/** An agent reports its own session where there are no hooks to give us a transcript. */
export interface ReportedSession {
  summary: string;
  folder: string;
  agent: string;
  filesEdited: string[];
  branch?: string;
  id?: string;
  /** The session gets a line in the log, and no note. */
  lineOnly: boolean;
}

interface Captured {
  id: string;
  project: string;
  /** This is the path of the daily log. */
  log: string;
  note?: string;
  commitProblem?: string;
}

const line = (text: string, max: number): string => cut(oneLine(redact(text)), max);

/** Any caller's id becomes one that is safe in a file name and a pattern. Without one, a repeat is known by its words. */
function idOf({ id, summary, folder }: ReportedSession): string {
  if (id && /^\w[\w-]{0,63}$/.test(id) && redact(id) === id) return id;
  return fingerprint(id || `${folder}\n${summary}`).slice(0, 12);
}

function titleOf(summary: string): string {
  const opening = oneLine(summary.trim().split("\n", 1)[0] ?? "").replace(/^(?:#+|[-*>]) /, "");
  return cut(/^.{20,}?(?=[.!?](?: |$)|[。！？])/.exec(opening)?.[0] ?? opening, TITLE_CHARS);
}

/** The session is logged, and its summary is kept as a note. The same report again adds nothing. */
export async function captureReport(context: Context, report: ReportedSession): Promise<Captured | { off: OffReason }> {
  const top = findRepository(report.folder, context.folders.home)?.root ?? report.folder;
  const filesEdited = report.filesEdited.map((file) => expandPath(file, context.folders.home, top));
  const off = whyOff(context, report.folder, ...filesEdited);
  if (off) return { off };
  const [worked] = checkoutsWorkedOn(context, report.folder, filesEdited);
  const folder = worked && worked.root !== top ? worked.root : report.folder;
  const summary = redact(report.summary).trim();
  if (summary === "") throw new MementoError("bad-input", "The summary is empty", "Say what was done, and why.");
  await ensureVault(context);

  const [id, lastActive] = [idOf(report), Date.now()];
  if (readForgotten(context.vault).hasSession(id))
    throw new MementoError("bad-input", `The session ${id} was forgotten`, "Nothing more is kept of it.");
  const branch = line(report.branch || findRepository(folder, context.folders.home)?.branch || "", 120) || undefined;
  const edits = filesEdited.length > 0 ? `, ${plural(filesEdited.length, "file")} edited` : "";
  const counts = line(report.agent, 40) + edits;
  const story = line(summary, STORY_CHARS);
  const project = await logLine(context, { id, folder, lastActive, branch, counts, story, isAddition: true });
  const files = filesEdited.map((file) => relative(realPath(project.root), realPath(file)));
  const draft = { title: titleOf(summary), body: summary, tags: [AGENT_TAG], certainty: 2, files };
  const origin = { source: "mcp-capture", project, branch, sessionId: id };
  const [saved] = await saveNotes(context, report.lineOnly ? [] : [draft], origin);
  await refreshForHooks(context);
  const { problem: commitProblem } = await commitPending(context);
  return { id, project: project.name, log: `fleeting/${localDay(lastActive)}.md`, note: saved?.path, commitProblem };
}
