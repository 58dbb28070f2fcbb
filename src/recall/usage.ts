import type { Context } from "../config/context.js";
import { localDay } from "../core/time.js";
import { shownToCaller } from "../notes/excluded-work.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { NOT_WITHHELD } from "../search/note-role.js";
import type { Feedback } from "../vault/feedback.js";
import { hasVault } from "../vault/presence.js";
import { type AuditEntry, readAuditSince } from "./audit-log.js";

const MOST_GIVEN = 5;

function tally(entries: AuditEntry[]) {
  const spoken = entries.filter(({ action }) => action === "inject");
  return { calls: entries.length, spoke: spoken.length, chars: spoken.reduce((sum, { chars }) => sum + chars, 0) };
}

/** A briefing lists the same titles at every start, and would crowd out the notes that something called for. */
function mostGiven(entries: AuditEntry[]): [path: string, times: number][] {
  const times = new Map<string, number>();
  for (const { hook, action, notes } of entries) {
    if (hook === "session-start" || action !== "inject") continue;
    for (const { path, verdict } of notes) if (verdict === "injected") times.set(path, (times.get(path) ?? 0) + 1);
  }
  return [...times].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0])).slice(0, MOST_GIVEN);
}

/** Status must work on a vault that cannot be indexed, so the titles and verdicts are then left out. */
async function readNotes(context: Context, paths: string[]) {
  const sql = `SELECT coalesce(redacted_path, path) AS path, title, project, session, feedback FROM notes WHERE ${NOT_WITHHELD}
    AND (feedback IS NOT NULL OR coalesce(redacted_path, path) IN (SELECT value FROM json_each(?)))`;
  type Row = { path: string; title: string; project: string | null; session: string | null; feedback: string | null };
  if (!hasVault(context)) return [];
  return withFreshIndex(context, (database) => database.all<Row>(sql, JSON.stringify(paths))).catch(() => []);
}

/** This is what recall did on this machine since then, with the verdicts of all machines. Scripts read the names. */
export async function readRecallUsage(context: Context, since: number) {
  const entries = readAuditSince(context.folders, since);
  const given = mostGiven(entries);
  const notes = await readNotes(
    context,
    given.map(([path]) => path),
  );
  const verdicts = notes
    .flatMap(({ feedback }): Feedback[] => JSON.parse(feedback ?? "[]"))
    .filter(({ day }) => day >= localDay(since));
  const count = (wanted: Feedback["verdict"]): number => verdicts.filter(({ verdict }) => verdict === wanted).length;
  const at = (wanted: AuditEntry["hook"]) => tally(entries.filter(({ hook }) => hook === wanted));
  const shown = new Set(shownToCaller(context, notes));
  const hidden = notes.filter((note) => !shown.has(note)).map(({ path }) => path);
  const { spoke, chars } = tally(entries);
  return {
    since: localDay(since),
    spoke,
    chars,
    starts: at("session-start"),
    prompts: at("prompt"),
    tools: at("tool"),
    most_given: given
      .filter(([path]) => !hidden.includes(path))
      .map(([path, times]) => ({
        path,
        title: notes.find((note) => note.path === path)?.title ?? null,
        times,
      })),
    feedback: {
      helpful: count("helpful"),
      noise: count("noise"),
      wrong: count("wrong"),
      by_agent: verdicts.filter(({ by }) => by === "agent").length,
    },
  };
}
