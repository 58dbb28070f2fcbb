import { existsSync } from "node:fs";
import { hasTurnIndex, withTurnIndex } from "../archive/turn-index.js";
import type { Context } from "../config/context.js";
import { problemText } from "../core/problem-text.js";
import type { Database } from "../core/sqlite.js";
import { wipeFreeSpace } from "../core/wipe.js";
import { refreshQmd } from "../qmd/refresh.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { findBacklog } from "../semantic/backlog.js";
import { openStore, storePath } from "../semantic/vector-store.js";

/* An index follows the files by itself, but keeps the bytes of what it dropped: in FTS segments, free pages and its log. */

function wipeSearchIndex(database: Database): void {
  database.exec("INSERT INTO postings (postings) VALUES ('optimize')");
  wipeFreeSpace(database);
}

/** An edited note's row goes too, since it holds the passages as they were. The next search embeds it again. */
function wipeVectors(context: Context, index: Database): void {
  const store = openStore(context);
  try {
    const { missing, removed } = findBacklog(index, store);
    const stale = [...removed, ...missing.map(([path]) => path)];
    store.run("DELETE FROM notes WHERE path IN (SELECT value FROM json_each(?))", JSON.stringify(stale));
    wipeFreeSpace(store);
  } finally {
    store.close();
  }
}

function wipeTurnIndex(database: Database): void {
  database.exec("INSERT INTO terms (terms) VALUES ('optimize')");
  database.exec("DELETE FROM vectors WHERE key NOT IN (SELECT key FROM stretches)");
  wipeFreeSpace(database);
}

/** Every index catches up with the files and the archive. One that fails is reported, and does not stop the rest. */
export async function wipeIndexes(context: Context): Promise<string[]> {
  const steps: Record<string, () => unknown> = {
    "The search index": () => withFreshIndex(context, wipeSearchIndex),
    "The vectors": () =>
      existsSync(storePath(context)) && withFreshIndex(context, (index) => wipeVectors(context, index)),
    "The index of conversations": () => hasTurnIndex(context) && withTurnIndex(context, wipeTurnIndex),
    QMD: () => context.vault === context.ownVault && refreshQmd({ context }),
  };
  const problems: string[] = [];
  for (const [name, step] of Object.entries(steps)) {
    try {
      await step();
    } catch (error) {
      problems.push(`${name} may still hold it: ${problemText(error)}`);
    }
  }
  return problems;
}
