import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import {
  makePrivateFolder,
  parseJsonObject,
  readRecord,
  readText,
  realPath,
  statOf,
  writeRecord,
} from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { problemText } from "../core/problem-text.js";
import { shellWord } from "../core/text.js";
import { findOnPath } from "../llm/backend.js";
import { stampOf, statNote } from "../search/changes.js";
import { listNotePaths } from "../vault/paths.js";
import { type Collection, qmdFiles, readCollections } from "./collections.js";
import { GLOBAL_INDEX, runQmd } from "./program.js";

const RECORD_FORMAT = 1;
const UPDATE_PATIENCE = 12;

const UPDATE_ONE_COLLECTION = `
const [library, dbPath, configPath, name] = process.argv.slice(1);
const store = await (await import(library)).createStore({ dbPath, configPath });
await store.update({ collections: [name] });
await store.close();`;

interface LastUpdate {
  /** This is a fingerprint of the vault as it was indexed. */
  state?: string;
  problem?: string;
}

const recordPath = ({ folders }: Context): string => join(folders.cache, "qmd-update.json");

export const lastUpdate = (context: Context): LastUpdate => readRecord(recordPath(context), RECORD_FORMAT) ?? {};

/** The named collection must be the vault's, since any other is not ours to update. */
export function vaultCollection(context: Context, name: string): Collection {
  const collection = readCollections(context).find((each) => each.name === name);
  if (!collection) {
    const add = `qmd collection add ${shellWord(context.vault)} --name ${shellWord(name)}`;
    throw new MementoError("qmd", `QMD has no collection "${name}"`, `Run \`${add}\`.`);
  }
  if (collection.root === realPath(context.vault)) return collection;
  const cause = `QMD's collection "${name}" is of ${collection.root}, not of the vault`;
  throw new MementoError("qmd", cause, "Move its name from qmd_collection to extra_qmd_collections.");
}

/** The library is in the package that `qmd` belongs to. A wrapper script leads to none. */
function findLibrary(qmd: string): string | undefined {
  const folder = dirname(dirname(realPath(qmd)));
  const manifest = parseJsonObject(readText(join(folder, "package.json")) ?? "");
  return manifest?.name === "@tobilu/qmd" && typeof manifest.main === "string"
    ? join(folder, manifest.main)
    : undefined;
}

/** `qmd update` indexes every collection and runs their shell commands. Only QMD's library can update just one. */
export function updateCommand(context: Context, qmd: string, { name, entry }: Collection): [string, ...string[]] {
  const library = findLibrary(qmd);
  if (library) {
    const { dbPath, configPath } = qmdFiles(context);
    // This is the Node that `qmd` itself runs on, which may be newer than ours.
    const node = findOnPath(context.env, "node") ?? process.execPath;
    const args = [pathToFileURL(library).href, dbPath, configPath, name];
    return [node, "--input-type=module", "--eval", UPDATE_ONE_COLLECTION, "--", ...args];
  }
  if (readCollections(context).length === 1 && !entry.update) return [qmd, "update", GLOBAL_INDEX];
  throw new MementoError(
    "qmd",
    `"${name}" cannot be updated on its own, since ${qmd} does not lead to QMD's library`,
    "Run `qmd update` yourself, or install QMD 2 or newer with npm.",
  );
}

function stateOf(context: Context, { name, entry }: Collection): string {
  const stamps = listNotePaths(context.vault).map((path) => {
    const stats = statNote(context.vault, path);
    return [path, stats && stampOf(stats)];
  });
  // An index that was deleted and made again is empty.
  const index = statOf(qmdFiles(context).dbPath);
  return fingerprint(JSON.stringify([name, entry, index?.ino, index?.birthtimeMs, stamps]));
}

/** QMD indexes the vault if it has changed since the last time. A failure is also kept for `doctor`. */
export async function updateCollection(context: Context, qmd: string, name: string): Promise<void> {
  const collection = vaultCollection(context, name);
  const command = updateCommand(context, qmd, collection);
  // The state is read before the update, so that an edit during it shows as a change next time.
  const state = stateOf(context, collection);
  if (lastUpdate(context).state === state) return;
  try {
    makePrivateFolder(dirname(qmdFiles(context).dbPath));
    await runQmd(context, command, UPDATE_PATIENCE * context.settings.qmd_timeout_seconds);
    writeRecord(recordPath(context), RECORD_FORMAT, { state });
  } catch (error) {
    writeRecord(recordPath(context), RECORD_FORMAT, { problem: problemText(error) });
    throw error;
  }
}
