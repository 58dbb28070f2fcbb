import { statSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { isUnreadable } from "../config/unreadable.js";
import { newerFormatError } from "../core/errors.js";
import { parseJsonObject, readText, realPath, replaceFile } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { nameKey } from "./paths.js";

/*
 * In a vault that had notes before Memento came, the user's side is held back: it is searched, but not injected, sent
 * to a model, uploaded or committed. The record says what is Memento's, so a new or renamed file is held back too.
 */

const HOLD_FORMAT = 1;
/** It lies in the vault, so that it holds wherever the folder is moved or mirrored. Memento never commits it. */
export const HOLD_RECORD = ".memento-held.json";

/** The folders and files that Memento writes to unasked. */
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
  /** Those of `OWN_PLACES` that the user had not used. A new file there is meant for Memento, whoever writes it. */
  free: string[];
  /** When the youngest of the user's notes was created. A file that is no younger was moved in from their side. */
  born: number;
  /** The fingerprints of the paths that Memento has written, and of the held ones that lie in a free place. */
  ours: string[];
  theirs: string[];
}

const listOf = (value: unknown): string[] => (Array.isArray(value) ? value.map(String) : []);

/** Undefined for a vault that holds nothing back. A damaged record holds back everything. */
export function readHold(vault: string): Hold | undefined {
  const file = join(vault, HOLD_RECORD);
  const text = readText(file);
  if (text === undefined) return undefined;
  const { format, free, born, ours, theirs } = parseJsonObject(text) ?? {};
  if (Number(format) > HOLD_FORMAT) throw newerFormatError(file);
  return { free: listOf(free), born: Number(born) || 0, ours: listOf(ours), theirs: listOf(theirs) };
}

/** A vault that was installed without a record holds back what lies outside Memento's places, once the setting is there. */
export function holdOf({ vault, ownVault, settings }: Context): Hold | undefined {
  const isSet = settings.share_existing !== undefined || isUnreadable(settings, "share_existing");
  const isAsked = isSet && realPath(vault) === realPath(ownVault);
  return readHold(vault) ?? (isAsked ? { free: OWN_PLACES, born: 0, ours: [], theirs: [] } : undefined);
}

export function writeHold(vault: string, hold: Hold): void {
  replaceFile(join(vault, HOLD_RECORD), `${JSON.stringify({ format: HOLD_FORMAT, ...hold })}\n`, { durable: true });
}

export const placeOf = (path: string): string => path.split("/", 1)[0] ?? "";
const pathKey = (path: string): string => fingerprint(path.normalize("NFC"));
export const isInOwnPlace = (path: string): boolean =>
  OWN_PLACES.some((place) => nameKey(place) === nameKey(placeOf(path)));

/** It is 0 for a missing file, and on a disk that does not keep the time. */
export function creationTimeOf(vault: string, path: string): number {
  try {
    return statSync(join(vault, path)).birthtimeMs;
  } catch {
    return 0;
  }
}

/** Tells the user's files from Memento's, whatever has been shared. */
function usersSide(vault: string, { free, born, ...hold }: Hold): (path: string) => boolean {
  const [ours, theirs] = [new Set(hold.ours), new Set(hold.theirs)];
  return (path) => {
    const isSettings = path.startsWith(".") && !isInOwnPlace(path);
    if (isSettings || ours.has(pathKey(path))) return false;
    if (!free.includes(placeOf(path)) || theirs.has(pathKey(path))) return true;
    const birth = creationTimeOf(vault, path);
    return birth > 0 && birth <= born;
  };
}

/** The entries of `share_existing`, as the beginnings of the paths that they name. The whole vault is "". */
function sharedPrefixes({ settings, folders, vault }: Context): string[] {
  const roots = [vault, realPath(vault)].map((root) => `${root}/`);
  return (settings.share_existing ?? []).map((entry) => {
    const path = `${entry.replace(/^~(?=\/)/, folders.home).replace(/\/+$/, "")}/`;
    const root = roots.find((one) => path.startsWith(one)) ?? "";
    return nameKey(path.slice(root.length).replace(/^\.?\//, ""));
  });
}

function isUnder(prefix: string, path: string): boolean {
  return `${nameKey(path)}/`.startsWith(prefix) || `${nameKey(path).replace(/\.md$/, "")}/` === prefix;
}

/** Answers, for a path relative to the vault, whether it is held back. Make it once for many paths. */
export function heldBackIn(context: Context): (path: string) => boolean {
  const hold = holdOf(context);
  if (!hold) return () => false;
  const [isUsers, shared] = [usersSide(context.vault, hold), sharedPrefixes(context)];
  return (path) => !shared.some((prefix) => isUnder(prefix, path)) && isUsers(path);
}

/** What the answers depend on, apart from each file's own arrival, for a cache of them. */
export function holdRecipe(context: Context): unknown {
  const hold = holdOf(context);
  return hold && [hold.free, hold.born, context.settings.share_existing];
}

function assignSide(vault: string, hold: Hold, paths: string[], side: "ours" | "theirs"): void {
  const keys = new Set(paths.map(pathKey));
  const without = (others: string[]): string[] => others.filter((key) => !keys.has(key));
  const rest = { ...hold, ours: without(hold.ours), theirs: without(hold.theirs) };
  if (keys.size > 0) writeHold(vault, { ...rest, [side]: [...rest[side], ...keys] });
}

/** On a clock that is behind, what we write would look as old as the user's notes. */
const looksOld = ({ born }: Hold): boolean => Date.now() <= born;

/** Before new files are written: those in Memento's places are Memento's. The caller holds the vault's lock. */
export function claimNewFiles(context: Context, paths: string[]): void {
  const hold = holdOf(context);
  if (!hold) return;
  const [isUsers, theirs] = [usersSide(context.vault, hold), new Set(hold.theirs)];
  const claimed = paths.filter(
    (path) => isInOwnPlace(path) && (isUsers(path) || looksOld(hold)) && !theirs.has(pathKey(path)),
  );
  assignSide(context.vault, hold, claimed, "ours");
}

/**
 * Before a write to `path`, under the vault's lock. A file that is edited, moved or copied stays held back, or stays
 * open: `from` names it, and is undefined for new text.
 */
export function keepSide(context: Context, path: string, from: string | undefined): void {
  const hold = holdOf(context);
  if (!hold) return;
  const { vault } = context;
  const [isHeld, isUsers] = [heldBackIn(context), usersSide(vault, hold)];
  if (from === undefined) claimNewFiles(context, [path]);
  else if (isHeld(from)) {
    const isKnown = hold.theirs.includes(pathKey(path)) || (!isInOwnPlace(path) && isUsers(path));
    if (!isKnown) assignSide(vault, hold, [path], "theirs");
  } else if (isUsers(from) ? isHeld(path) && isInOwnPlace(path) : isHeld(path) || looksOld(hold))
    assignSide(vault, hold, [path], "ours");
}
