import { statSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { isUnreadable } from "../config/unreadable.js";
import { realPath } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { type Hold, isStoredTwice, OWN_PLACES, readHold, writeHold } from "./hold-record.js";
import { filesIn, hasOwnSigns } from "./own-signs.js";
import { nameKey } from "./paths.js";

/*
 * In a vault that had notes before Memento came, the user's side is held back: it is searched, but not injected, sent
 * to a model, uploaded or committed. The record says what is Memento's, so a new or renamed file is held back too.
 */

/** A vault that was installed without a record holds back what lies outside Memento's places, once the setting is there. */
export function holdOf(context: Context): Hold | undefined {
  const { vault, ownVault, settings } = context;
  const isSet = settings.share_existing !== undefined || isUnreadable(settings, "share_existing");
  const isAsked = isSet && realPath(vault) === realPath(ownVault);
  return readHold(context) ?? (isAsked ? { free: OWN_PLACES, born: 0, ours: [], theirs: [] } : undefined);
}

export const placeOf = (path: string): string => path.split("/", 1)[0] ?? "";
export const pathKey = (path: string): string => fingerprint(path.normalize("NFC"));
export const isInOwnPlace = (path: string): boolean =>
  OWN_PLACES.some((place) => nameKey(place) === nameKey(placeOf(path)));

/** The time is 0 for a missing file, and on a disk that does not keep it. */
export function creationTimeOf(vault: string, path: string): number {
  try {
    return statSync(join(vault, path)).birthtimeMs;
  } catch {
    return 0;
  }
}

/** The returned test tells the user's files from Memento's, whatever has been shared. */
function usersSide(vault: string, { free, born, unsorted, ...hold }: Hold): (path: string) => boolean {
  const [ours, theirs] = [new Set(hold.ours), new Set(hold.theirs)];
  return (path) => {
    const isSettings = isInOwnPlace(path) ? path.endsWith("/.gitkeep") : path.startsWith(".");
    if (isSettings || ours.has(pathKey(path))) return false;
    if (theirs.has(pathKey(path))) return true;
    if (!free.includes(placeOf(path))) return !(unsorted?.includes(placeOf(path)) && hasOwnSigns(vault, path));
    const birth = creationTimeOf(vault, path);
    return birth > 0 && birth <= born;
  };
}

/** Each entry of `share_existing` becomes the prefix of the paths that it names. The whole vault is "". */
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

/** The returned test says whether a path, relative to the vault, is held back. Make it once for many paths. */
export function heldBackIn(context: Context): (path: string) => boolean {
  const hold = holdOf(context);
  if (!hold) return () => false;
  const [isUsers, shared] = [usersSide(context.vault, hold), sharedPrefixes(context)];
  return (path) => !shared.some((prefix) => isUnder(prefix, path)) && isUsers(path);
}

/** Cached answers about what is held back depend on this, apart from each file's own arrival. */
export function holdRecipe(context: Context): unknown {
  const hold = holdOf(context);
  return hold && [hold.free, hold.born, context.settings.share_existing];
}

/** Writes down again what was lost of the records, and answers as `holdOf` does. The caller holds the vault's lock. */
export function restoreHold(context: Context): Hold | undefined {
  const found = readHold(context);
  if (!found) return holdOf(context);
  const { unsorted = [], ...hold } = found;
  if (unsorted.length === 0 && isStoredTwice(context)) return hold;
  const isUsers = usersSide(context.vault, found);
  const signed = unsorted.flatMap((place) => filesIn(context.vault, place)).filter((path) => !isUsers(path));
  const restored = { ...hold, ours: [...new Set([...hold.ours, ...signed.map(pathKey)])] };
  writeHold(context, restored);
  return restored;
}

function assignSide(context: Context, hold: Hold, paths: string[], side: "ours" | "theirs"): void {
  const keys = new Set(paths.map(pathKey));
  const without = (others: string[]): string[] => others.filter((key) => !keys.has(key));
  const rest = { ...hold, ours: without(hold.ours), theirs: without(hold.theirs) };
  if (keys.size > 0) writeHold(context, { ...rest, [side]: [...rest[side], ...keys] });
}

/** On a clock that is behind, what we write would look as old as the user's notes. */
const looksOld = ({ born }: Hold): boolean => Date.now() <= born;

/** Call this before new files are written, under the vault's lock. Those in Memento's places become Memento's. */
export function claimNewFiles(context: Context, paths: string[]): void {
  const hold = restoreHold(context);
  if (!hold) return;
  const [isUsers, theirs] = [usersSide(context.vault, hold), new Set(hold.theirs)];
  const claimed = paths.filter(
    (path) => isInOwnPlace(path) && (isUsers(path) || looksOld(hold)) && !theirs.has(pathKey(path)),
  );
  assignSide(context, hold, claimed, "ours");
}

/** Before new files of the user's are written, so that those in a free place are held back as well. */
export function holdNewFiles(context: Context, paths: string[]): void {
  const hold = restoreHold(context);
  const exposed = paths.filter((path) => hold?.free.includes(placeOf(path)));
  if (hold) assignSide(context, hold, exposed, "theirs");
}

/**
 * Call this before a write to `path`, under the vault's lock. A file that is edited, moved or copied stays held back,
 * or stays open. `from` names that file, and is undefined for new text.
 */
export function keepSide(context: Context, path: string, from: string | undefined): void {
  const hold = restoreHold(context);
  if (!hold) return;
  const { vault } = context;
  const [isHeld, isUsers] = [heldBackIn(context), usersSide(vault, hold)];
  if (from === undefined) claimNewFiles(context, [path]);
  else if (isHeld(from)) {
    const isKnown = hold.theirs.includes(pathKey(path)) || (!isInOwnPlace(path) && isUsers(path));
    if (!isKnown) assignSide(context, hold, [path], "theirs");
  } else if (isUsers(from) ? isHeld(path) && isInOwnPlace(path) : isHeld(path) || looksOld(hold))
    assignSide(context, hold, [path], "ours");
}
