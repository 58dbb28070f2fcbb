import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { installPrograms, installProgramsIn } from "./conda.js";
import { REPOSITORY } from "./sandbox.js";

const PACKAGES = ["postgresql=18", "pgvector=0.8"];
const IS_ROOT = process.getuid() === 0;

/** PostgreSQL refuses to run as root. */
const idOfNobody = (flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
const serverUser = () => (IS_ROOT ? { uid: idOfNobody("-u"), gid: idOfNobody("-g") } : {});

const isOpenToAll = (folder) => (statSync(folder).mode & 1) === 1 && (folder === "/" || isOpenToAll(dirname(folder)));

/** PostgreSQL cannot be moved once installed, so a checkout where only root may go cannot hold it. */
function postgresPrograms() {
  if (IS_ROOT && !isOpenToAll(REPOSITORY)) return installProgramsIn("/var/cache/memento-tests", PACKAGES);
  return installPrograms(...PACKAGES);
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export async function query(url, text, values) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** A server of its own on loopback, in a temporary folder. Logins need a password. */
export class RealPostgres {
  password = randomBytes(12).toString("hex");
  databases = 0;

  static async create(settings = {}) {
    const server = new RealPostgres();
    server.bin = postgresPrograms();
    server.folder = mkdtempSync(join(tmpdir(), "memento-postgres-"));
    server.options = { ...serverUser(), cwd: server.folder, env: { PATH: "/usr/bin:/bin", LC_ALL: "C" } };
    server.port = await freePort();
    server.settings = { listen_addresses: "127.0.0.1", unix_socket_directories: "", fsync: "off", ...settings };
    if (IS_ROOT) chownSync(server.folder, server.options.uid, server.options.gid);
    writeFileSync(join(server.folder, "password"), server.password, { mode: 0o644 });
    const args = ["-D", "data", "-U", "admin", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--no-sync"];
    execFileSync(join(server.bin, "initdb"), args, { ...server.options, stdio: "pipe", encoding: "utf8" });
    await server.start();
    return server;
  }

  url(database, login = "admin") {
    return `postgres://${login}:${this.password}@127.0.0.1:${this.port}/${database}`;
  }

  async start() {
    const settings = Object.entries(this.settings).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    const args = ["-D", "data", "-p", String(this.port), ...settings];
    this.process = spawn(join(this.bin, "postgres"), args, { ...this.options, stdio: ["ignore", "ignore", "pipe"] });
    this.log = "";
    this.process.stderr.on("data", (text) => {
      this.log = (this.log + text).slice(-10_000);
    });
    while (!(await query(this.url("postgres"), "SELECT 1").catch(() => false))) {
      if (this.process.exitCode !== null) throw new Error(`PostgreSQL did not start: ${this.log}`);
      await sleep(50);
    }
  }

  /** At once, as a crash would. */
  async stop() {
    if (this.process.exitCode !== null) return;
    this.process.kill("SIGQUIT");
    await once(this.process, "exit");
  }

  /** A database as docs/sync.md sets one up for a team: a role owns it, and the logins are its members. */
  async teamDatabase(logins = ["alice", "bob"], { pgvector = true } = {}) {
    const name = `team${++this.databases}`;
    const run = (text) => query(this.url("postgres"), text);
    await run(`CREATE ROLE ${name}`);
    await run(`CREATE DATABASE ${name} OWNER ${name}`);
    for (const login of logins)
      await run(`CREATE ROLE ${name}_${login} LOGIN PASSWORD '${this.password}' IN ROLE ${name}`);
    if (pgvector) await query(this.url(name), "CREATE EXTENSION vector");
    return {
      urlOf: (login) => this.url(name, `${name}_${login}`),
      query: (text, values) => query(this.url(name), text, values),
      /** Every row, as text. */
      dump: () =>
        execFileSync(join(this.bin, "pg_dump"), ["--data-only", this.url(name)], {
          encoding: "utf8",
          env: {},
          maxBuffer: 2 ** 28,
        }),
    };
  }

  async remove() {
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
