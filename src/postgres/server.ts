import { Socket } from "node:net";
import pg from "pg";
import type { Context } from "../config/context.js";
import { URL_VARIABLE } from "../config/database-url.js";
import { MINUTE_MS } from "../core/time.js";
import { malformedUrl, missingUrl, redactedError, tooSlow } from "./errors.js";
import { isMigrated, migrate } from "./schema.js";
import type { Sql } from "./sql.js";

const CONNECTIONS = 4;
/** Building the graph of a large vault's vectors is one statement. */
const LONGEST_WRITE_MS = 60 * MINUTE_MS;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/* A writer that hangs must not hold its locks for good. Every read has an index, and none lasts long enough to compile. */
const BEGIN = {
  read: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL enable_seqscan = off",
  write: "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '1min'",
};

/** The class pools the connections to one server. They never keep a process alive. */
export class Server {
  private readonly pool: pg.Pool;

  constructor(
    private readonly url: string,
    private readonly timeoutMs: number,
  ) {
    // With this option, `sslmode` checks certificates as psql does, and the driver prints no warning.
    const asInPsql = url.includes("uselibpqcompat=") ? "" : `${url.includes("?") ? "&" : "?"}uselibpqcompat=true`;
    this.pool = new pg.Pool({
      connectionString: url + asInPsql,
      fallback_application_name: "memento",
      max: CONNECTIONS,
      connectionTimeoutMillis: timeoutMs,
      idleTimeoutMillis: 10 * MINUTE_MS,
      allowExitOnIdle: true,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      // The timer of a transaction is what keeps the process waiting.
      stream: () => new Socket().unref(),
    });
    // A connection that breaks fails its next query, or is dropped if it has none.
    this.pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  }

  /** `work` sees one snapshot of the tables. */
  read<T>(work: (sql: Sql) => Promise<T>, withinMs = this.timeoutMs): Promise<T> {
    return this.transaction("read", work, withinMs);
  }

  write<T>(work: (sql: Sql) => Promise<T>, withinMs = LONGEST_WRITE_MS): Promise<T> {
    return this.transaction("write", work, withinMs);
  }

  /** The probe uses another connection. A refusal is an answer too. */
  private isSilent(): Promise<boolean> {
    const probe = { text: "SELECT", query_timeout: this.timeoutMs };
    return this.pool.query(probe).then(
      () => false,
      (error) => redactedError(error, this.url).code === "busy",
    );
  }

  private async transaction<T>(kind: keyof typeof BEGIN, work: (sql: Sql) => Promise<T>, ms: number): Promise<T> {
    const limit = Math.ceil(Math.min(Math.max(ms, 1), LONGEST_TIMER_MS));
    let timer: NodeJS.Timeout | undefined;
    let watch: NodeJS.Timeout | undefined;
    let client: pg.PoolClient | undefined;
    let isOver = false;
    let hasFailed = true;
    const run = async (): Promise<T> => {
      const connected = await this.pool.connect();
      // A connection that comes too late for this call serves the next.
      if (isOver) return Promise.reject(connected.release());
      client = connected;
      const sql: Sql = async (text, ...values) => (await connected.query(text, values)).rows ?? [];
      const begin = (way: string) => sql(`${way}; SET LOCAL jit = off; SET LOCAL statement_timeout = ${limit}`);
      await begin(BEGIN[kind]);
      if (!(await isMigrated(sql))) {
        await begin(`ROLLBACK; ${BEGIN.write}`);
        await migrate(sql);
        await begin(`COMMIT; ${BEGIN[kind]}`);
      }
      const result = await work(sql);
      await sql("COMMIT");
      hasFailed = false;
      return result;
    };
    try {
      const late = new Promise<never>((_, reject) => {
        timer = setTimeout(() => reject(tooSlow()), limit);
        // A write may take long, but only on a server that still answers.
        if (kind === "write" && limit > this.timeoutMs)
          watch = setInterval(async () => (await this.isSilent()) && reject(tooSlow()), this.timeoutMs);
      });
      return await Promise.race([run(), late]);
    } catch (error) {
      throw redactedError(error, this.url);
    } finally {
      isOver = true;
      clearTimeout(timer);
      clearInterval(watch);
      // Closing the connection rolls back, and needs no answer from the server.
      client?.release(hasFailed);
    }
  }
}

const servers = new Map<string, Server>();

/** The server connects when it is first used. */
export function serverOf({ env, settings }: Context): Server {
  const url = env[URL_VARIABLE]?.trim();
  if (!url) throw missingUrl();
  if (!/^postgres(?:ql)?:\/\/[^#]*$/.test(url)) throw malformedUrl();
  const key = `${settings.postgres_timeout_seconds} ${url}`;
  const server =
    servers.get(key) ?? new Server(url, Math.min(settings.postgres_timeout_seconds * 1000, LONGEST_TIMER_MS));
  servers.set(key, server);
  return server;
}
