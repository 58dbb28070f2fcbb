import type { Context } from "../config/context.js";
import { fingerprint } from "../core/fingerprint.js";
import type { Database } from "../core/sqlite.js";
import { piecesOf } from "../core/text.js";
import type { Embedder } from "../semantic/embedder.js";
import { readArchive } from "./store.js";
import { type TurnFilter, type TurnMatch, whereOf } from "./turn-index.js";
import type { Turn } from "./turns.js";

const STRETCH_CHARS = 700;
const STRETCHES = { asked: 2, answered: 4 };
/** Below this, texts have about as much in common as any two. */
export const LEAST_SIMILARITY = 0.25;

/** Only the start of the question and the end of the answer count, since the middle is the agent thinking aloud. */
function stretchesOf({ passages }: Turn): string[] {
  const piecesBy = (isWanted: (speaker: string) => boolean): string[] => {
    const said = passages.filter(({ speaker }) => isWanted(speaker)).map(({ text }) => text);
    return [...piecesOf(said.join("\n"), STRETCH_CHARS)];
  };
  const asked = piecesBy((speaker) => speaker === "user").slice(0, STRETCHES.asked);
  return [...asked, ...piecesBy((speaker) => speaker !== "user" && speaker !== "tool").slice(-STRETCHES.answered)];
}

/** The newest session comes first. */
export function unembeddedSessions(database: Database, model: string): string[] {
  const sql = `SELECT id FROM sessions WHERE model IS NOT ? AND project != ''
    ORDER BY (SELECT max(time) FROM turns WHERE session = sessions.id) DESC`;
  return database.all<{ id: string }>(sql, model).map(({ id }) => id);
}

/** A vector is kept by its text, so a resumed or forked session, or one that time ran out on, costs only what is new. */
async function embedSession(
  database: Database,
  context: Context,
  embedder: Embedder,
  session: string,
  deadline: number,
): Promise<boolean> {
  const stretches: { number: number; key: string; text: string }[] = [];
  await readArchive(context, session, (turn, number) => {
    for (const text of stretchesOf(turn))
      stretches.push({ number, key: fingerprint(`${embedder.model}\n${text}`), text });
  });
  for (const { key, text } of stretches) {
    if (database.get("SELECT 1 FROM vectors WHERE key = ?", key)) continue;
    const [vector = new Float32Array()] = await embedder.embed([text]);
    database.run(
      "INSERT INTO vectors VALUES (?, ?)",
      key,
      new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength),
    );
    if (Date.now() > deadline) return false;
  }
  database.transaction(() => {
    database.run("DELETE FROM stretches WHERE session = ?", session);
    for (const { number, key } of stretches)
      database.run("INSERT OR IGNORE INTO stretches VALUES (?, ?, ?)", session, number, key);
    database.run("UPDATE sessions SET model = ? WHERE id = ?", embedder.model, session);
  });
  return true;
}

/** Embedding runs for about `budgetMs`, and the result says whether all is done. */
export async function embedTurns(
  database: Database,
  context: Context,
  embedder: Embedder,
  budgetMs: number,
): Promise<boolean> {
  const deadline = Date.now() + budgetMs;
  const sessions = unembeddedSessions(database, embedder.model);
  for (const session of sessions)
    if (!(await embedSession(database, context, embedder, session, deadline))) return false;
  if (sessions.length > 0) database.exec("DELETE FROM vectors WHERE key NOT IN (SELECT key FROM stretches)");
  return true;
}

/** Each turn ranks by its stretch that is nearest in meaning, and the best comes first. */
export async function nearestTurns(
  database: Database,
  embedder: Embedder,
  text: string,
  filter: TurnFilter,
): Promise<TurnMatch[]> {
  const [wanted = new Float32Array()] = await embedder.embed([text]);
  const { where, values } = whereOf(filter);
  const rows = database.all<Omit<TurnMatch, "score"> & { vector: Uint8Array }>(
    `SELECT session, number, entry, vector FROM turns JOIN stretches USING (session, number) JOIN vectors USING (key)
     WHERE session IN (SELECT id FROM sessions WHERE model = ?) AND ${where}`,
    embedder.model,
    ...values,
  );
  const matches = rows.map(({ vector, ...turn }) => {
    const stored = new Float32Array(vector.slice().buffer);
    return { ...turn, score: wanted.reduce((sum, value, at) => sum + value * (stored[at] ?? 0), 0) };
  });
  return matches.filter(({ score }) => score >= LEAST_SIMILARITY).sort((a, b) => b.score - a.score);
}
