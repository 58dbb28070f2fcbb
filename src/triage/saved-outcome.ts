import { checkOutcome } from "../agents/outcome/check.js";
import type { Context } from "../config/context.js";
import { whyOff } from "../config/off-switches.js";
import { fingerprint } from "../core/fingerprint.js";
import { findRepository } from "../core/repository.js";
import { refreshForHooks } from "../notes/edit.js";
import { changeOpenWork, itemsFor, openWorkAt } from "../notes/left-open.js";
import { safeSessionId } from "../queue/session-marks.js";
import { openIndex } from "../search/note-index.js";
import { commitPending } from "../vault/commit.js";
import { ensureVault } from "../vault/create.js";
import { slugify } from "../vault/file-name.js";
import { isMementoVault } from "../vault/identity.js";
import { findProject, type Project } from "../vault/project.js";
import { dailyLogPath } from "../vault/session-lines.js";
import { readForgotten } from "../vault/tombstones.js";
import { dayOfLine, logLine } from "./session-line.js";
import { branchOf } from "./session-summary.js";
import { summariseLine } from "./summarised-line.js";

export interface SavedOutcome {
  /** The summary is in this daily log. */
  log?: string;
  /** This note lists what is open. It is null if nothing is. */
  open?: string | null;
  warning?: string;
}

interface Origin {
  folder: string;
  /** This is another project's name. */
  project?: string;
  sessionId?: string;
  /** These notes were saved with the summary. */
  notes: string[];
}

function placeOf(context: Context, { folder, project: named }: Origin): { project: Project; branch?: string } {
  const project = findProject(context, folder);
  return named === undefined || named === project.name
    ? { project, branch: branchOf(findRepository(folder, context.folders.home) ?? {}) }
    : { project: { name: slugify(named, "misc"), root: project.root } };
}

/** The author has not been shown what the person saved with `--open-work`, so that stays. */
async function saveOpen(
  context: Context,
  open: string[],
  session: string,
  place: { project: string; branch?: string },
) {
  const [index, time] = [openIndex(context), Date.now()];
  try {
    index.refresh();
    const { items = [], lists = [] } = openWorkAt(context, index, place, time) ?? {};
    const change = { items: itemsFor(open, items, session, time), replaces: lists, finishes: [] };
    return (await changeOpenWork(context, { ...place, ...change, session, source: "manual", time })).list ?? null;
  } finally {
    index.close();
  }
}

/** `memento save` reads the same `summary` and `open` as a model's answer has, and they go to the same places. */
export async function saveOutcome(
  context: Context,
  input: Record<string, unknown>,
  origin: Origin,
): Promise<SavedOutcome> {
  const { summary, open } = checkOutcome(input, () => false);
  if (!summary && !open) return {};
  const { folder, sessionId, notes } = origin;
  const id = sessionId ? safeSessionId(sessionId) : fingerprint(`${folder}\n${summary}`).slice(0, 12);
  const refusal =
    (!isMementoVault(context) && "this folder is not a Memento vault") ||
    (whyOff(context, folder) && "Memento is off here") ||
    (readForgotten(context.vault).hasSession(id) && "the session was forgotten");
  if (refusal) return { warning: `\`summary\` and \`open\` were not saved, since ${refusal}.` };

  await ensureVault(context);
  const { project, branch } = placeOf(context, origin);
  const saved: SavedOutcome = {};
  if (summary) {
    const line = { id, lastActive: Date.now() };
    const day = dayOfLine(context, line);
    await logLine(context, { ...line, folder, project, branch, counts: "saved", story: summary, isStandIn: true });
    await summariseLine(context, project, { id, day }, summary, notes);
    saved.log = dailyLogPath(day);
  }
  if (open) saved.open = await saveOpen(context, open, id, { project: project.name, branch });
  await refreshForHooks(context);
  return { ...saved, warning: (await commitPending(context)).problem };
}
