import { join } from "node:path";
import { readRecord, writeRecord } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { DAY_MS } from "../core/time.js";
import { takeCapNotice } from "../queue/cap-notice.js";
import { withholding } from "../search/withheld.js";
import { NOT_WRONG } from "../vault/feedback.js";
import { vaultStateFolder } from "../vault/identity.js";
import { isOurLine, SNAPSHOT_PATH } from "../vault/snapshot-facts.js";
import { fileText, safeText } from "./briefing-text.js";
import type { RecallCall } from "./hook-call.js";
import { titleList } from "./screen-line.js";
import { shownLines } from "./snapshot.js";

/*
 * At a start the person is told what Memento has learned unattended since it last told them. The record of what was told
 * holds only fingerprints, so `forget` has nothing to clear in it.
 */

const NEWS_FORMAT = 1;
/** A note bears its session's date, and may arrive this much later, after a cap, a failure or a sync. */
const LATE_MS = 7 * DAY_MS;
const MOST_NOTES = 500;
const FACT_CHARS = 200;
const CAPPED = "Today's cap on model calls is reached, so new sessions wait for tomorrow.";

interface Told {
  at: number;
  keys: string[];
}

interface Learned {
  title: string;
  key: string;
  time: number;
  project?: string | null;
  session?: string | null;
}

/** An import reports its own notes. The result is undefined while there is no index. */
function newNotes({ context, indexedVaults }: RecallCall, since: number): Learned[] | undefined {
  const sql = `SELECT title, project, session, created AS time FROM notes WHERE unreviewed AND created > ? AND role = 'note'
    AND successor IS NULL AND source != 'import' AND ${NOT_WRONG} ORDER BY created DESC LIMIT ${MOST_NOTES}`;
  const { result } = indexedVaults.use(context, (open) =>
    open.find(({ isExtra }) => !isExtra)?.database.all<Omit<Learned, "key">>(sql, since),
  );
  return result?.map((note) => ({ ...note, key: fingerprint(note.title) }));
}

function newFacts({ context }: RecallCall, since: number): Learned[] {
  const file = fileText(context.vault, SNAPSHOT_PATH);
  if (!file.includes("<!-- memento:") || withholding(context)(SNAPSHOT_PATH)) return [];
  return shownLines(context.vault, file).flatMap((line) =>
    isOurLine(line) && line.time > since
      ? {
          title: safeText(line.text, FACT_CHARS),
          key: fingerprint(line.text),
          time: line.time,
          project: line.project,
          session: line.session,
        }
      : [],
  );
}

function takeLearned(call: RecallCall): Learned[] {
  const { context, now } = call;
  const path = join(vaultStateFolder(context), "news.json");
  const told = readRecord<Told>(path, NEWS_FORMAT);
  const since = Math.min(told?.at ?? now, now) - LATE_MS;
  const notes = newNotes(call, since);
  if (!notes) return [];
  const recent = [...notes, ...newFacts(call, since).sort((a, b) => b.time - a.time)];
  const known = new Set(told?.keys);
  const fresh = recent.filter(({ key }) => !known.has(key) && known.add(key));
  if (fresh.length > 0) writeRecord(path, NEWS_FORMAT, { at: now, keys: recent.map(({ key }) => key) });
  return fresh;
}

/** The line is given once, and is undefined when there is no news. */
export async function takeNews(call: RecallCall): Promise<string | undefined> {
  if (call.context.settings.quiet) return undefined;
  let learned = takeLearned(call);
  if (learned.length > 0 && call.context.settings.exclude.length > 0)
    learned = (await import("../notes/excluded-work.js")).outsideExcluded(call.context, learned);
  const isCapped = takeCapNotice(call.context.folders);
  if (learned.length === 0) return isCapped ? `Memento: ${CAPPED}` : undefined;
  return `Memento learned ${titleList(learned)}${isCapped ? `. ${CAPPED}` : ""}`;
}
