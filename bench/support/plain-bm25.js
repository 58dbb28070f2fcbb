import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "./load.js";
import { markdownFiles } from "./recall-sets.js";

const { Database } = await load("src/core/sqlite.ts");
const { STOP_WORDS } = await load("src/search/stop-words.ts");

/** The baseline: FTS5's own bm25() and Porter stemmer over whole files, for any of a prompt's words but stop words. */
export function plainBm25({ vault, cases }) {
  const database = new Database(":memory:");
  database.exec("CREATE VIRTUAL TABLE notes USING fts5(path UNINDEXED, text, tokenize = 'porter unicode61')");
  for (const path of markdownFiles(vault)) {
    database.run("INSERT INTO notes VALUES (?, ?)", path, readFileSync(join(vault, path), "utf8"));
  }
  const results = cases.map(({ prompt }) => {
    const words = [...new Set(prompt.toLowerCase().match(/[a-z0-9]+/g))].filter((word) => !STOP_WORDS.has(word));
    const sql = "SELECT path, -rank AS score FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 10";
    const found = words.length > 0 ? database.all(sql, words.map((word) => `"${word}"`).join(" OR ")) : [];
    return found.map(({ path, score }) => ({ path, score, perWord: score / Math.sqrt(words.length) }));
  });
  database.close();
  return results;
}
