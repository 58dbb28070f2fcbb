import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { readText, replaceFile } from "../core/files.js";
import { hasVaultMarker, VAULT_MARKER } from "../vault/identity.js";
import { SNAPSHOT_PATH } from "../vault/snapshot-facts.js";
import { TOMBSTONE_FOLDER } from "../vault/tombstones.js";
import type { VaultRepository } from "./repository.js";

const HEADING = "# Memento syncs these, whatever your global gitignore says. Rules below and in .gitignore still hold.";
const FOLDERS = ["notes", "projects", "fleeting", "archive", "core", "views", ".trash", TOMBSTONE_FOLDER];
const PARTS = [...FOLDERS.map((name) => `${name}/`), `${TOMBSTONE_FOLDER}/*.json`, VAULT_MARKER, SNAPSHOT_PATH];

/** A global gitignore is written for code. Its `core` or `notes/` would keep a part of the vault back, unseen. */
export async function includeOwnFiles({ context: { vault }, git }: VaultRepository): Promise<void> {
  if (!hasVaultMarker(vault)) return;
  const file = resolve(vault, (await git(["rev-parse", "--git-path", "info/exclude"])).trimEnd());
  const rules = readText(file) ?? "";
  if (rules.includes(HEADING)) return;
  mkdirSync(dirname(file), { recursive: true });
  replaceFile(file, [HEADING, ...PARTS.map((part) => `!/${part}`), rules].join("\n"));
}
