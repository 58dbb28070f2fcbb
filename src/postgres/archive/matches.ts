import type { TurnFilter, TurnMatch } from "../../archive/turn-index.js";
import { LEAST_SIMILARITY } from "../../archive/turn-vectors.js";
import type { ArchivedSession, Turn } from "../../archive/turns.js";
import type { Context } from "../../config/context.js";
import { DAY_MS } from "../../core/time.js";
import { readClock } from "../../queue/clock.js";
import { wakeWorker } from "../../queue/worker-process.js";
import { postgresError } from "../errors.js";
import { hurriedPace } from "../query-server.js";
import { serverOf } from "../server.js";
import { type Sql, storable } from "../sql.js";
import { modelKey, pgvectorVersion } from "../vector-tables.js";
import { withdraw } from "../withdrawals.js";
import { ownerOf } from "./owner.js";
import { uploadArchive } from "./upload.js";

export interface ServerTurnQuery extends TurnFilter {
  terms: string[];
  vector?: Float32Array;
  /** Each way of ranking gives this many matches. */
  pool: number;
}

/** A reader gives a match's session, and the turns from `first` to `last`. */
export type ReadTurns = (
  session: string,
  first: number,
  last: number,
) => Promise<[ArchivedSession | undefined, Map<number, Turn>]>;

/** Retention holds for the other machines' sessions too. A superuser is not bound by the policy, so the login is named. */
const OWN_TURNS = `memento.turns JOIN (
    SELECT id, model, project FROM memento.sessions WHERE login = session_user AND owner = $1
      AND (SELECT max(time) FROM memento.turns WHERE session = sessions.id) >= $2
  ) AS own ON own.id = session`;
const IS_WANTED = "time >= $3 AND ($4 = '' OR project = $4)";

/** The query ranks the person's own turns by BM25, with FTS5's constants. */
const BY_WORDS = `
  WITH whole AS (SELECT count(*) AS turns, greatest(avg(length), 1) AS average FROM ${OWN_TURNS}),
  hits AS (SELECT session, number, entry, time, project, length, (unpacked -> term)::real AS uses,
      count(*) OVER (PARTITION BY term) AS holders
    FROM ${OWN_TURNS}, LATERAL (SELECT counts || '{}' AS unpacked OFFSET 0) AS once, unnest($6::text[]) AS term
    WHERE unpacked ? term)
  SELECT session::text, number, entry, sum(greatest(ln((turns - holders + 0.5) / (holders + 0.5)), 1e-6)
    * uses * 2.2 / (uses + 1.2 * (0.25 + 0.75 * length / average))) AS score
  FROM hits, whole WHERE ${IS_WANTED} GROUP BY session, number, entry, time ORDER BY score DESC, time DESC, session LIMIT $5`;

const BY_MEANING = `
  SELECT * FROM (
    SELECT session::text, number, entry, max(-(embedding::vector <#> $6)) AS score
    FROM ${OWN_TURNS} JOIN memento.stretches USING (session, number)
    WHERE model = $7 AND ${IS_WANTED} GROUP BY session, number, entry
  ) AS near WHERE score >= ${LEAST_SIMILARITY} ORDER BY score DESC LIMIT $5`;

function turnReader(sql: Sql): ReadTurns {
  return async (session, first, last) => {
    const rows = await sql<{ about: ArchivedSession; number: number; turn: Turn }>(
      `SELECT about, number, turn FROM memento.sessions JOIN memento.turns ON session = id
       WHERE id = $1 AND number BETWEEN $2::bigint AND $3::bigint ORDER BY number`,
      ...[session, first, last],
    );
    return [rows[0]?.about, new Map(rows.map(({ number, turn }) => [number, turn]))];
  };
}

/** `use` gets the rankings of the person's turns from all their machines, once this machine's are on the server. */
export async function withServerMatches<T>(
  context: Context,
  { terms, vector, pool, since = 0, project = "" }: ServerTurnQuery,
  use: (rankings: TurnMatch[][], read: ReadTurns) => Promise<T>,
): Promise<T> {
  const server = serverOf(context);
  const owner = await ownerOf(context);
  const pace = hurriedPace(context);
  await withdraw(context, pace.withinMs);
  if (!(await uploadArchive(context, owner, pace))) {
    wakeWorker(context);
    throw postgresError("Your sessions are still being uploaded", "Run `memento reindex` to wait for that.");
  }
  const days = context.settings.conversation_retention_days;
  return server.read(async (sql) => {
    const values = [
      owner.owner,
      days > 0 ? readClock(context.folders).now - days * DAY_MS : 0,
      since,
      storable(project.toLowerCase()),
      pool,
    ];
    const rankings = [await sql<TurnMatch>(BY_WORDS, ...values, terms)];
    if (vector && (await pgvectorVersion(sql)))
      rankings.unshift(await sql<TurnMatch>(BY_MEANING, ...values, `[${vector}]`, modelKey(context)));
    return use(rankings, turnReader(sql));
  });
}
