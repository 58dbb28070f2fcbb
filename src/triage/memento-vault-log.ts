import { basename } from "node:path";
import { listFolder } from "../core/files.js";
import { MINUTE_MS } from "../core/time.js";
import { readNoteText } from "../vault/note.js";

/** Our lines have a project link after the id, where memento-vault's have a folder. */
const THEIR_LINE = /^- (\d\d:\d\d) `([^`\n]+)` (?!\[\[)/gm;

/** The sessions that memento-vault logged, each with the time of its last line, which it wrote in UTC. */
export function loggedByMementoVault(vault: string): Map<string, number> {
  const logged = new Map<string, number>();
  for (const name of listFolder(`${vault}/fleeting`).sort()) {
    if (!/^\d{4}-\d\d-\d\d\.md$/.test(name)) continue;
    try {
      for (const [, clock, id = ""] of readNoteText(vault, `fleeting/${name}`).matchAll(THEIR_LINE)) {
        logged.set(id, Date.parse(`${basename(name, ".md")}T${clock}Z`) + MINUTE_MS);
      }
    } catch {
      // A log that cannot be read names no session.
    }
  }
  return logged;
}
