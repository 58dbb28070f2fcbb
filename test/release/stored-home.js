import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { fingerprint } from "../../src/core/fingerprint.js";
import { Database } from "../../src/core/sqlite.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";

/* A home folder as JSON, with the text of each file by its path. A database is SQL, and a repository is an export. */

const REPOSITORIES = { memento: ".git", shop: ".git", team: ".git", "remote.git": ".", "team.git": "." };
/** Caches, the program's copy and git's objects are no stored formats. */
const LEFT_OUT = /^\.cache\/|^\.local\/share\/memento\/(?!install\.json|bin\/)|\.git\/(?!config$|memento-)|\.db-\w+$/;

/** What depends on where the home is: its path, and the hashes of its folders' paths. */
function placeholders({ home, root }) {
  const hashes = ["memento", "shop", "team"].flatMap((name) => [
    [`{hash of ${name}}`, fingerprint(join(home, name))],
    [`{short hash of ${name}}`, fingerprint(join(home, name)).slice(0, 12)],
  ]);
  const slug = home.replace(/[^A-Za-z0-9]/g, "-");
  return [...hashes, ["{home}", home], ["{home slug}", slug], ["{root}", root], ["{node}", process.execPath]];
}

function sqlOf(file) {
  const database = new Database(file);
  const parts = database.all("SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL");
  const rows = parts
    .filter(({ type }) => type === "table")
    .flatMap(({ name }) => {
      const columns = database.all(`PRAGMA table_info(${name})`).map((column) => `quote("${column.name}")`);
      return database
        .all(`SELECT ${columns.join(" || ', ' || ")} AS row FROM ${name}`)
        .map(({ row }) => `INSERT INTO ${name} VALUES (${row})`);
    });
  const version = `PRAGMA user_version = ${database.get("PRAGMA user_version").user_version}`;
  database.close();
  return [...parts.map(({ sql }) => sql), ...rows, version].join(";\n");
}

export const storedHome = (version) =>
  JSON.parse(readFileSync(join(import.meta.dirname, `../fixtures/home-${version}.json`), "utf8"));

export function packHome(box) {
  const textOf = (file) =>
    file.endsWith(".db") ? sqlOf(file) : String((file.endsWith(".gz") ? gunzipSync : String)(readFileSync(file)));
  const portable = (text) => placeholders(box).reduce((all, [name, value]) => all.replaceAll(value, name), text);
  const files = filesUnder(box.home)
    .filter((path) => !LEFT_OUT.test(path) && lstatSync(join(box.home, path)).isFile())
    .map((path) => [portable(path), portable(textOf(join(box.home, path)))]);
  const histories = Object.keys(REPOSITORIES).map((name) => [
    `${name}.git-export`,
    `${box.git(["fast-export", "--all"], join(box.home, name))}\n`,
  ]);
  return Object.fromEntries([...files, ...histories]);
}

export function unpackHome(stored) {
  const box = new Sandbox();
  const placed = (text) => placeholders(box).reduce((all, [name, value]) => all.replaceAll(name, value), text);
  for (const [name, gitFolder] of Object.entries(REPOSITORIES)) {
    const input = stored[`${name}.git-export`];
    if (!input) continue;
    const cwd = join(box.home, name);
    box.git(["init", ...(gitFolder === "." ? ["--bare"] : []), cwd], box.home);
    execFileSync("git", ["fast-import", "--quiet"], { cwd, env: box.env, input });
  }
  for (const [path, text] of Object.entries(stored).filter(([name]) => !name.endsWith(".git-export"))) {
    const bytes = path.endsWith(".db") ? "" : path.endsWith(".gz") ? gzipSync(placed(text)) : placed(text);
    const file = box.write(join(box.home, placed(path)), bytes, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    if (!path.endsWith(".db")) continue;
    const database = new Database(file);
    database.exec(placed(text));
    database.close();
  }
  for (const folder of Object.keys(REPOSITORIES).map((name) => join(box.home, name)))
    if (existsSync(join(folder, ".git"))) box.git(["reset", "--quiet"], folder);
  return box;
}
