import { createRequire } from "node:module";
import type { DatabaseSyncInstance, StatementSyncInstance } from "@photostructure/sqlite";
import { packagePath } from "./package.js";

export type SqlValue = string | number | null | Uint8Array;

interface Driver {
  DatabaseSync: new (path: string, options?: { readOnly?: boolean }) => DatabaseSyncInstance;
}

let driver: Driver | undefined;

/** Node 22.13 has the module without FTS5, and Node 22 warns on stderr when it loads. */
function builtInDriver(): Driver | undefined {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    const builtIn = process.getBuiltinModule("node:sqlite") as Driver | undefined;
    if (!builtIn) return undefined;
    const probe = new builtIn.DatabaseSync(":memory:");
    const row = probe.prepare("SELECT sqlite_compileoption_used('ENABLE_FTS5') AS fts").get() as { fts: number };
    probe.close();
    return row.fts ? builtIn : undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** The package's own loader takes three times as long as the binary that it looks for, and a hook pays for both. */
function prebuiltDriver(): Driver | undefined {
  try {
    const addon = { exports: {} as Driver };
    const folder = `node_modules/@photostructure/sqlite/prebuilds/${process.platform}-${process.arch}`;
    process.dlopen(addon, packagePath(folder, "@photostructure+sqlite.glibc.node"));
    return addon.exports;
  } catch {
    // The package was installed elsewhere, or this system needs another build.
    return undefined;
  }
}

function loadDriver(): Driver {
  driver ??=
    builtInDriver() ?? prebuiltDriver() ?? (createRequire(import.meta.filename)("@photostructure/sqlite") as Driver);
  return driver;
}

/**
 * This class owns a connection and its statements, since the fallback driver's statements do not keep their connection
 * alive.
 */
export class Database {
  private readonly connection: DatabaseSyncInstance;
  private readonly statements = new Map<string, StatementSyncInstance>();

  constructor(path: string, { readOnly = false, busyMs = 10_000 } = {}) {
    this.connection = new (loadDriver().DatabaseSync)(path, { readOnly });
    this.exec(`PRAGMA busy_timeout = ${busyMs}`);
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  run(sql: string, ...values: SqlValue[]): number {
    const statement = this.statement(sql);
    // FTS5 inserts rows of its own with ids past 2^53, and Node's driver throws rather than give one as a number.
    statement.setReadBigInts(true);
    return Number(statement.run(...values).lastInsertRowid);
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.statement(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.statement(sql).all(...values) as Row[];
  }

  transaction<T>(work: () => T): T {
    this.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.exec("COMMIT");
      return result;
    } catch (error) {
      if (this.connection.isTransaction) this.exec("ROLLBACK");
      throw error;
    }
  }

  /** The switch to WAL ignores the busy time-out, so it is tried again. */
  useWriteAheadLog(): void {
    for (let triesLeft = 100; ; triesLeft--) {
      try {
        this.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
        return;
      } catch (error) {
        if (triesLeft === 0 || !/locked|busy/.test(String(error))) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      }
    }
  }

  get version(): number {
    return this.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0;
  }

  close(): void {
    this.statements.clear();
    this.connection.close();
  }

  private statement(sql: string): StatementSyncInstance {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.connection.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }
}

export function isCorruption(error: unknown): boolean {
  return /malformed|not a database|corrupt/i.test(String(error));
}
