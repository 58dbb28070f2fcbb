import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { newerFormatError } from "../core/errors.js";
import {
  isObject,
  parseJsonObject,
  readRecord,
  readText,
  removeFile,
  replaceFile,
  writeRecord,
} from "../core/files.js";
import { VAULT_MARKER, vaultId, vaultKey, vaultStateFolder } from "./identity.js";
import { isEvicted } from "./placeholders.js";

/*
 * What a vault holds back is kept in three places, since any one can be lost: a record in the vault, its copy in the
 * state folder, and the field `held` of the committed marker, which is all that a clone has.
 */

const HOLD_FORMAT = 1;
/**
 * The record lies in the vault, so that it applies wherever the folder is moved or mirrored. Memento never commits it.
 */
const HOLD_RECORD = ".memento-held.json";

/** Memento writes to these folders and files unasked. */
export const OWN_PLACES = [
  "notes",
  "projects",
  "fleeting",
  "core",
  "views",
  "archive",
  ".trash",
  "Home.md",
  "memory.md",
];

export interface Hold {
  /** The user had not used these of `OWN_PLACES`. A new file there is meant for Memento, whoever writes it. */
  free: string[];
  /**
   * The youngest of the user's notes was created at this time. A file that is no younger was moved in from their side.
   */
  born: number;
  /** `ours` fingerprints the paths that Memento has written, and `theirs` the held ones that lie in a free place. */
  ours: string[];
  theirs: string[];
  /** The places of which no record lists Memento's files, so that each file's text must tell. It is never stored. */
  unsorted?: string[];
}

const listOf = (value: unknown): string[] => (Array.isArray(value) ? value.map(String) : []);
const copyPath = (context: Context): string => join(vaultStateFolder(context), "held.json");

function holdIn(record: Record<string, unknown> | undefined): Hold | undefined {
  if (!Array.isArray(record?.free)) return undefined;
  const { free, born, ours, theirs } = record;
  return { free: listOf(free), born: Number(born) || 0, ours: listOf(ours), theirs: listOf(theirs) };
}

function readInVault(vault: string): Hold | undefined {
  const file = join(vault, HOLD_RECORD);
  const record = parseJsonObject(readText(file) ?? "");
  if (Number(record?.format) > HOLD_FORMAT) throw newerFormatError(file);
  return holdIn(record);
}

/** The copy does not count for another vault that has since been put in this one's place. */
function readCopy(context: Context): Hold | undefined {
  const copy = readRecord<Record<string, unknown>>(copyPath(context), HOLD_FORMAT);
  if (!copy) return undefined;
  const [id, unnamed] = [vaultId(context.vault), vaultKey(context.vault)];
  return id === unnamed || copy.vault === id || copy.vault === unnamed ? holdIn(copy) : undefined;
}

/** A record that comes back from the cloud lacks what was written meanwhile. */
function readStored(context: Context): Hold | undefined {
  const [record, copy] = [readInVault(context.vault), readCopy(context)];
  if (!record || !copy) return record ?? copy;
  const known = new Set([...record.ours, ...record.theirs]);
  const both = (side: "ours" | "theirs"): string[] => [...record[side], ...copy[side].filter((key) => !known.has(key))];
  return { ...record, ours: both("ours"), theirs: both("theirs") };
}

/** The free places that the marker in `folder` names, or undefined if it says that nothing is held back. */
export function markedFree(folder: string): string[] | undefined {
  const held = parseJsonObject(readText(join(folder, VAULT_MARKER)) ?? "")?.held;
  return held ? listOf(isObject(held) && held.free) : undefined;
}

export const hasHoldRecord = (vault: string): boolean =>
  existsSync(join(vault, HOLD_RECORD)) || isEvicted(vault, HOLD_RECORD);

/** Undefined for a vault that holds nothing back. With no record to read, only what reads as Memento's is open. */
export function readHold(context: Context): Hold | undefined {
  const [stored, marked] = [readStored(context), markedFree(context.vault)];
  if (!marked && (stored || !hasHoldRecord(context.vault))) return stored;
  const hold = stored ?? { free: OWN_PLACES, born: 0, ours: [], theirs: [] };
  const free = hold.free.filter((place) => marked?.includes(place));
  return { ...hold, free, unsorted: hold.free.filter((place) => !free.includes(place)) };
}

export function writeHold(context: Context, { free, born, ours, theirs }: Hold): void {
  const { vault } = context;
  const hold = { free, born, ours, theirs };
  writeRecord(copyPath(context), HOLD_FORMAT, { ...hold, vault: vaultId(vault) });
  if (isEvicted(vault, HOLD_RECORD)) return;
  replaceFile(join(vault, HOLD_RECORD), `${JSON.stringify({ format: HOLD_FORMAT, ...hold })}\n`, { durable: true });
}

/** Whether the record and its copy are both there, and the copy names this vault. */
export function isStoredTwice(context: Context): boolean {
  const copy = readRecord<{ vault?: string }>(copyPath(context), HOLD_FORMAT);
  return copy?.vault === vaultId(context.vault) && hasHoldRecord(context.vault);
}

/** A new vault must not inherit the copy of one that was in its place. */
export const dropHoldCopy = (context: Context): void => removeFile(copyPath(context));
