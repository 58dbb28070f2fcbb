import { listArchive, readArchive } from "../../archive/store.js";
import { TURN_INDEX_FORMAT, withTurnIndex } from "../../archive/turn-index.js";
import type { Passage, Turn } from "../../archive/turns.js";
import type { Context } from "../../config/context.js";
import { isExcluded } from "../../config/off-switches.js";
import { contentTerms } from "../../search/terms.js";
import { isSemanticOn } from "../../semantic/locations.js";
import { floatsOf } from "../../semantic/vector-store.js";
import { serverOf } from "../server.js";
import { asJson, batchesOf, digestOf, type Sql, storable } from "../sql.js";
import type { UploadOptions } from "../upload.js";
import { modelKey, requirePgvector } from "../vector-tables.js";
import type { Owner } from "./owner.js";

const BATCH_ROWS = 100;
/** As in the local index, what the person asked says most about a turn, and the commands that ran say least. */
const WEIGHTS: Record<Passage["speaker"], number> = { user: 2, assistant: 1, subagent: 1, tool: 0.4 };

/** This mark ends a stamp, so that sessions are sent again when their terms would differ. */
const TERMS_MARK = ` terms-${TURN_INDEX_FORMAT}`;
const withoutMark = (stamp: string): string => stamp.replace(/ terms-\d+$/, "");

interface Stored {
  key: string;
  stamp: string;
  model: string | null;
  /** A blank session was forgotten on another machine, or is excluded. */
  isBlank: boolean;
}

interface Local {
  id: string;
  key: string;
  stamp: string;
  isEmbedded: boolean;
}

function rowOf(turn: Turn, number: number) {
  const counts = new Map<string, number>();
  let length = 0;
  for (const { speaker, text } of turn.passages) {
    const terms = contentTerms(text);
    length += terms.length;
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + WEIGHTS[speaker]);
  }
  return { number, entry: turn.id, time: turn.time, length, counts: Object.fromEntries(counts), turn };
}

async function localSessions(context: Context): Promise<Local[]> {
  const sql = "SELECT id FROM sessions WHERE model = ?";
  const embedded = isSemanticOn(context)
    ? await withTurnIndex(context, (index) => index.all<{ id: string }>(sql, context.settings.semantic_model))
    : [];
  const ids = new Set(embedded.map(({ id }) => id));
  // A change of `exclude` has each session looked at again.
  const rules = digestOf(context.settings.exclude);
  return listArchive(context).map(({ id, stamp }) => ({
    id,
    key: digestOf(id),
    stamp: `${stamp} ${rules}${TERMS_MARK}`,
    isEmbedded: ids.has(id),
  }));
}

async function stretchesOf(context: Context, id: string) {
  const sql = "SELECT number, vector FROM stretches JOIN vectors USING (key) WHERE session = ?";
  const rows = await withTurnIndex(context, (index) => index.all<{ number: number; vector: Uint8Array }>(sql, id));
  return rows.map(({ number, vector }) => ({
    number,
    embedding: Array.from(floatsOf(vector), (value) => +value.toFixed(5)),
  }));
}

async function sendSession(context: Context, { owner, machine, archive }: Owner, local: Local, withinMs?: number) {
  const rows: ReturnType<typeof rowOf>[] = [];
  const read = await readArchive(context, local.id, (turn, number) => rows.push(rowOf(turn, number)));
  const session = read && !isExcluded(context, read.folder) ? read : undefined;
  const stretches = session && local.isEmbedded ? await stretchesOf(context, local.id) : [];
  const replace = async (sql: Sql): Promise<void> => {
    // Taking the row makes a second upload of the same session wait.
    const [stored] = await sql<{ id: number }>(
      `INSERT INTO memento.sessions (owner, machine, archive, key, stamp, model, project, about) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
       ON CONFLICT (login, machine, archive, key) DO UPDATE SET (owner, stamp, model, project, about) = ($1, $5, $6, $7, $8) RETURNING id`,
      ...[owner, machine, archive, local.key, local.stamp, local.isEmbedded ? modelKey(context) : null],
      ...(session ? [storable(session.project.toLowerCase()), asJson(session)] : [null, null]),
    );
    for (const table of ["turns", "stretches"])
      await sql(`DELETE FROM memento.${table} WHERE session = $1`, stored?.id);
    for (const batch of batchesOf(session ? rows : [], BATCH_ROWS)) {
      await sql(
        `INSERT INTO memento.turns (session, number, entry, time, length, counts, turn) SELECT $1, * FROM json_to_recordset($2)
           AS (number integer, entry text, time double precision, length integer, counts jsonb, turn json)`,
        ...[stored?.id, asJson(batch)],
      );
    }
    if (stretches.length > 0) await requirePgvector(sql);
    for (const batch of batchesOf(stretches, BATCH_ROWS)) {
      await sql(
        `INSERT INTO memento.stretches (session, number, embedding)
         SELECT $1, * FROM json_to_recordset($2) AS (number integer, embedding real[])`,
        ...[stored?.id, asJson(batch)],
      );
    }
  };
  await serverOf(context).write(replace, withinMs);
}

/** This machine's sessions on the server are made to match its archive. The result says whether the upload finished. */
export async function uploadArchive(context: Context, owner: Owner, pace: UploadOptions): Promise<boolean> {
  const server = serverOf(context);
  const own = "login = session_user AND machine = $1 AND archive = $2";
  const ids = [owner.machine, owner.archive];
  const stored = await server.read((sql) =>
    sql<Stored & Pick<Owner, "owner">>(
      `SELECT key, stamp, model, owner, about IS NULL AS "isBlank" FROM memento.sessions WHERE ${own}`,
      ...ids,
    ),
  );
  const gone = new Map(stored.map((session) => [session.key, session]));
  const changed = (await localSessions(context)).filter(({ key, stamp, isEmbedded }) => {
    const known = gone.get(key);
    gone.delete(key);
    if (!known || withoutMark(known.stamp) !== withoutMark(stamp)) return true;
    return (
      !known.isBlank &&
      (pace.isRebuild ||
        known.stamp !== stamp ||
        known.owner !== owner.owner ||
        (isEmbedded && known.model !== modelKey(context)))
    );
  });
  if (gone.size > 0) {
    const remove = `DELETE FROM memento.sessions WHERE ${own} AND key = ANY($3)`;
    await server.write((sql) => sql(remove, ...ids, [...gone.keys()]), pace.withinMs);
  }
  for (const [at, local] of changed.entries()) {
    if (at > 0 && Date.now() > pace.until) return false;
    await sendSession(context, owner, local, pace.withinMs);
    if (changed.length > BATCH_ROWS) pace.onProgress?.("Uploading sessions", at + 1, changed.length);
  }
  return true;
}
