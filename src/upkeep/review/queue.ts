import type { Context } from "../../config/context.js";
import { readInstallRecord } from "../../config/install-record.js";
import type { Database } from "../../core/sqlite.js";
import { filterFor } from "../../notes/selection.js";
import { withFreshIndex } from "../../search/fresh-index.js";
import { originalOf } from "../../search/note-role.js";
import { saysWrong } from "../../vault/feedback.js";
import { idOf } from "../../vault/paths.js";
import { openConflicts } from "./conflicts.js";
import { replacedBy } from "./replaced.js";

/** The most urgent concern comes first. `versions` means a note with a conflict copy beside it. */
export const CONCERNS = ["versions", "wrong", "conflicting", "doubtful", "new"] as const;
export type Concern = (typeof CONCERNS)[number];

/** An item is a note that waits for a person. Users' scripts depend on these names. */
export interface ReviewItem {
  id: string;
  path: string;
  title: string;
  project: string | null;
  concerns: Concern[];
  doubt: string | null;
  /** The note came from past sessions, with many others. */
  imported: boolean;
  /** These three lists hold paths: the conflicting notes, the notes that this one replaces, and its conflict copies. */
  conflicts_with: string[];
  supersedes: string[];
  copies: string[];
}

interface Row {
  id: number;
  path: string;
  title: string;
  project: string | null;
  doubt: string | null;
  conflict: string | null;
  unreviewed: number;
  isCurrent: number;
  isImported: number;
}

const IS_CURRENT = "role IN ('note', 'open-work') AND successor IS NULL";
/** With no model, an import's notes have the source `offline`, and only their dates tell them from later ones. */
const IS_IMPORTED = "source = 'import' OR (source = 'offline' AND created < ?)";

export const isOnlyImported = ({ concerns, imported }: ReviewItem): boolean => imported && concerns[0] === "new";

/** The conflict copies are keyed by the path of their note. A copy whose note is gone stands for itself. */
export function conflictCopies(database: Database): Map<string, string[]> {
  const copies = new Map<string, string[]>();
  for (const { path } of database.all<Row>("SELECT path FROM notes WHERE path LIKE '%.conflict-%' ORDER BY path")) {
    const original = originalOf(path);
    if (!original) continue;
    const note = database.get("SELECT 1 FROM notes WHERE path = ?", original) ? original : path;
    copies.set(note, [...(copies.get(note) ?? []), path]);
  }
  return copies;
}

function itemOf(database: Database, row: Row, copies: string[]): ReviewItem {
  const { path, title, project } = row;
  const doubt = row.isCurrent ? row.doubt : null;
  const conflicts = row.isCurrent && row.conflict ? openConflicts(database, row.id) : [];
  const applies = {
    versions: copies.length,
    conflicting: conflicts.length,
    wrong: saysWrong(doubt),
    doubtful: doubt && !saysWrong(doubt),
    new: row.isCurrent && row.unreviewed,
  };
  const concerns = CONCERNS.filter((concern) => applies[concern]);
  const supersedes = replacedBy(database, path).map((note) => note.path);
  const imported = Boolean(row.isImported);
  return {
    id: idOf(path),
    path,
    title,
    project,
    concerns,
    doubt,
    imported,
    conflicts_with: conflicts,
    supersedes,
    copies,
  };
}

/** The most urgent notes come first and the imported ones last, and otherwise the newest. Conflicting notes are next to each other. */
export function reviewQueue(context: Context, project?: string): Promise<ReviewItem[]> {
  const { where, values } = filterFor(context, { project });
  // The next session replaces a list of open work, so it needs approval only if it is held back without.
  const isNew = context.settings.hold_for_review ? "unreviewed" : "(unreviewed AND role != 'open-work')";
  return withFreshIndex(context, (database) => {
    const copies = conflictCopies(database);
    const rows = database.all<Row>(
      `SELECT id, path, title, project, doubt, conflict, ${isNew} AS unreviewed, ${IS_CURRENT} AS isCurrent,
         ${IS_IMPORTED} AS isImported FROM notes
       WHERE (unreviewed OR doubt IS NOT NULL OR conflict IS NOT NULL OR path IN (SELECT value FROM json_each(?)))
       AND ${where} ORDER BY created DESC, path`,
      ...[readInstallRecord(context.folders)?.installedAt ?? 0, JSON.stringify([...copies.keys()]), ...values],
    );
    const urgency = ({ concerns: [first = "new"] }: ReviewItem): number => CONCERNS.indexOf(first);
    const items = rows
      .map((row) => itemOf(database, row, copies.get(row.path) ?? []))
      .filter(({ concerns }) => concerns.length > 0)
      .sort((a, b) => urgency(a) - urgency(b) || Number(isOnlyImported(a)) - Number(isOnlyImported(b)));
    const byPath = new Map(items.map((item) => [item.path, item]));
    return [
      ...new Set(items.flatMap((item) => [item, ...item.conflicts_with.flatMap((path) => byPath.get(path) ?? [])])),
    ];
  });
}
