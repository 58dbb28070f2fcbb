import { existsSync } from "node:fs";
import { join } from "node:path";
import { fingerprint } from "../core/fingerprint.js";
import type { Database } from "../core/sqlite.js";
import { linkName } from "../search/link-graph.js";
import { idOf, nameKey, stemOf, TRASH } from "../vault/paths.js";
import type { ListedNote, ProjectNotes } from "../vault/project-page/note-lists.js";

interface Row {
  path: string;
  title: string;
  role: string;
  branch: string | null;
  doubt: string | null;
  section: ListedNote["section"];
  isNameShared: number;
}

/** The top of a page stays short enough to read. Further notes of these sections go below the sessions. */
const AT_THE_TOP = 25;
const OLDER: Record<string, ListedNote["section"]> = { Decisions: "Older decisions", Pitfalls: "Older pitfalls" };

/** A withheld note is never listed, since the page is committed and synced. */
const LISTED = "project = ? AND role IN ('note', 'open-work', 'archived', 'retired') AND redacted_path IS NULL";
const hasTrigger = (kind: string): string => `id IN (SELECT note FROM triggers WHERE project = ? AND kind = '${kind}')`;

const ROWS = `SELECT path, title, role, branch, doubt,
    CASE WHEN successor IS NOT NULL THEN 'Superseded'
      WHEN doubt IS NOT NULL OR conflict IS NOT NULL THEN 'Needs review'
      WHEN role = 'open-work' THEN 'Open work'
      WHEN not_on IS NOT NULL THEN 'Not on main'
      WHEN ${hasTrigger("always")} THEN 'Rules'
      WHEN type = 'decision' THEN 'Decisions'
      WHEN type = 'bugfix' OR ${hasTrigger("error")} THEN 'Pitfalls'
      ELSE 'Notes' END AS section,
    EXISTS (SELECT 1 FROM names AS own JOIN names AS other USING (name)
      WHERE own.note = id AND own.is_file_name AND other.is_file_name AND other.note != id) AS isNameShared
  FROM notes WHERE ${LISTED} ORDER BY created DESC, path`;

/** The version changes whenever a note of the project does. */
export function versionOfNotes(database: Database, project: string): string {
  const sql = `SELECT group_concat(path || stamp || role || ifnull(successor, '') || ifnull(conflict, '')) AS text
    FROM notes WHERE ${LISTED}`;
  return fingerprint(database.get<{ text: string | null }>(sql, project)?.text ?? "");
}

/** The state is part of the link's text, so that the line is one link, which `forget` removes whole in any release. */
function titleOf({ title, section, branch, doubt }: Row): string {
  const state = {
    Superseded: "Superseded",
    "Needs review": doubt === null ? "Conflicting" : doubt.startsWith("marked wrong") ? "Marked wrong" : "Doubtful",
    "Not on main": branch && `On ${branch}`,
    "Open work": branch && !title.includes(branch) && `On ${branch}`,
  }[section as string];
  return state ? `${state}: ${title}` : title;
}

export function readProjectNotes(database: Database, vault: string, project: string): ProjectNotes {
  const notes: ListedNote[] = [];
  const counts: Record<string, number> = {};
  const byTarget = new Map<string, ListedNote | "put away">();
  for (const row of database.all<Row>(ROWS, project, project, project)) {
    const { path, role, section, isNameShared } = row;
    if (/[[\]|#^\n]/.test(path)) continue;
    const note = { name: isNameShared ? idOf(path) : stemOf(path), title: titleOf(row), section, path };
    const isCurrent = role === "note" || role === "open-work";
    if (isCurrent) {
      notes.push(note);
      counts[section] = (counts[section] ?? 0) + 1;
      if (counts[section] > AT_THE_TOP) note.section = OLDER[section] ?? section;
    }
    for (const key of [nameKey(idOf(path)), linkName(path)])
      if (isCurrent || !byTarget.has(key)) byTarget.set(key, isCurrent ? note : "put away");
  }
  const isTrashed = (name: string): boolean =>
    [TRASH, `${TRASH}/notes`].some((folder) => existsSync(join(vault, folder, `${stemOf(name)}.md`)));
  return {
    notes,
    find: (target) => byTarget.get(nameKey(target)) ?? (isTrashed(target) ? "put away" : undefined),
    exists: ({ path }) => existsSync(join(vault, path)),
  };
}
