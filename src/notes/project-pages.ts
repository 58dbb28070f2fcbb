import { join } from "node:path";
import type { Context } from "../config/context.js";
import { listFolder, readRecord, statOf, writeRecord } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import type { Database } from "../core/sqlite.js";
import { stampOf, statNote } from "../search/changes.js";
import { openForWriting, readSummary } from "../search/index-file.js";
import { applyChanges } from "../search/index-writer.js";
import { findFrontmatter, readPropertyLines } from "../vault/frontmatter-block.js";
import { heldBackIn } from "../vault/held-back.js";
import { isMementoVault, vaultKey } from "../vault/identity.js";
import { isStructure, stemOf } from "../vault/paths.js";
import { arrangePage, hasUnlistedNotes } from "../vault/project-page/arrange.js";
import { listChanges, PAGES_SUBJECT } from "../vault/uncommitted.js";
import { type VaultWriter, writeVault } from "../vault/writer.js";
import { readProjectNotes, versionOfNotes } from "./project-notes.js";

const CACHE_FORMAT = 1;

/**
 * A page's notes are listed again only when they have changed on this machine. Two machines that see a note
 * differently, as when one of them excludes it, would otherwise rewrite the page in turns for ever.
 */
type Arranged = Record<string, { stamp: string; notes: string }>;

interface Page {
  path: string;
  project: string;
  key: string;
  notes: string;
}

const cachePath = ({ folders, vault }: Context): string => join(folders.cache, "pages", `${vaultKey(vault)}.json`);

function stampAt(vault: string, path: string): string {
  const stats = statNote(vault, path);
  return stats?.isFile() ? stampOf(stats) : "";
}

/** A page that the person or memento-vault made names no repository until Memento first writes in its project. */
function isProjectPage(text: string): boolean {
  const { remote, checkout } = readPropertyLines(findFrontmatter(text)?.source ?? "");
  return Boolean(remote || checkout);
}

function arrange(writer: VaultWriter, database: Database, { path, project }: Page, haveNotesChanged: boolean): boolean {
  const edit = (text: string | undefined): string | undefined => {
    if (text === undefined || !isProjectPage(text)) return undefined;
    const isListed = !haveNotesChanged && !hasUnlistedNotes(text);
    return arrangePage(text, isListed ? undefined : readProjectNotes(database, writer.context.vault, project));
  };
  return writer.update(path, edit, "skip");
}

/** The pages catch up with their sessions and with the notes in the index. The caller commits. */
export async function updatePages(context: Context, database: Database): Promise<void> {
  const { vault } = context;
  const isHeld = heldBackIn(context);
  const pages = listFolder(join(vault, "projects")).flatMap((name): Page | [] => {
    const [path, project] = [`projects/${name}`, stemOf(name).toLowerCase()];
    if (!name.endsWith(".md") || name.startsWith(".") || isHeld(path) || !stampAt(vault, path)) return [];
    return { path, project, key: fingerprint(path), notes: versionOfNotes(database, project) };
  });
  const before = readRecord<{ pages?: Arranged }>(cachePath(context), CACHE_FORMAT)?.pages ?? {};
  const stale = pages.filter(
    ({ path, key, notes }) => before[key]?.notes !== notes || before[key].stamp !== stampAt(vault, path),
  );
  if (stale.length === 0) return;
  const [written, errors]: [string[], unknown[]] = [[], []];
  await writeVault(context, (writer) => {
    writer.describe(PAGES_SUBJECT);
    for (const page of stale) {
      try {
        if (arrange(writer, database, page, before[page.key]?.notes !== page.notes)) written.push(page.path);
        before[page.key] = { stamp: stampAt(vault, page.path), notes: page.notes };
      } catch (error) {
        errors.push(error);
      }
    }
    writeRecord(cachePath(context), CACHE_FORMAT, {
      pages: Object.fromEntries(pages.map(({ key }) => [key, before[key]])),
    });
  });
  applyChanges(database, context, { written, removed: [] });
  if (errors.length > 0) throw errors[0];
}

/** This is `updatePages` for the worker, which keeps the index fresh itself: only uncommitted notes are read again. */
export async function updatePagesForCommit(context: Context): Promise<void> {
  if (!isMementoVault(context) || !statOf(join(context.vault, "projects"))) return;
  const database = openForWriting(context);
  try {
    if (readSummary(database).refreshed === 0) return;
    const paths = new Set(listChanges(context).flatMap((change) => change.paths));
    const written = [...paths].filter((path) => /^[^.].*\.md$/.test(path) && !isStructure(path));
    applyChanges(database, context, { written, removed: [] });
    await updatePages(context, database);
  } finally {
    database.close();
  }
}
