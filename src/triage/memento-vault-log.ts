import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { listFolder } from "../core/files.js";
import { MINUTE_MS } from "../core/time.js";
import { resolveInVault } from "../vault/paths.js";

/** Our lines have a project link after the id, where memento-vault's have a folder. */
const THEIR_LINE = /^- (\d\d:\d\d) `([^`\n]+)` (?!\[\[)/gm;

/** The result maps each session that memento-vault logged to the time of its last line, which it wrote in UTC. */
export function loggedByMementoVault(vault: string, since = 0): Map<string, number> {
  const logged = new Map<string, number>();
  const firstLog = new Date(since).toISOString().slice(0, 10);
  for (const name of listFolder(`${vault}/fleeting`).sort()) {
    if (!/^\d{4}-\d\d-\d\d\.md$/.test(name) || name < firstLog) continue;
    try {
      for (const [, clock, id = ""] of readFileSync(resolveInVault(vault, `fleeting/${name}`), "utf8").matchAll(
        THEIR_LINE,
      )) {
        logged.set(id, Date.parse(`${basename(name, ".md")}T${clock}Z`) + MINUTE_MS);
      }
    } catch {
      // A log that cannot be read names no session.
    }
  }
  return logged;
}
