import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { oneLine, plural } from "../core/text.js";
import { creationTimeOf, heldBackIn, holdOf, isInOwnPlace, pathKey, placeOf } from "./held-back.js";
import { dropHoldCopy, hasHoldRecord, OWN_PLACES, writeHold } from "./hold-record.js";
import { hasVaultMarker } from "./identity.js";
import { filesIn, hasOwnSigns } from "./own-signs.js";
import { ARCHIVE, listNotePaths, TRASH } from "./paths.js";

const NAMED_PLACES = 5;

/** Anybody's notes end up in these, so they are never taken to be Memento's alone. */
const COMMON_PLACES = [placeOf(ARCHIVE), TRASH];

/** The names of its folders prove nothing, since any Zettelkasten may have them. Nor does one note speak for another. */
const isFromMementoVault = (vault: string): boolean =>
  ["vault-identity.json", "memento.yml"].some((name) => existsSync(join(vault, name)));

/** The notes in a folder that is about to become a vault are held back. Call this before anything is written there. */
export function holdExistingNotes(context: Context): void {
  const { vault } = context;
  if (hasVaultMarker(vault) || hasHoldRecord(vault)) return;
  dropHoldCopy(context);
  const notes = listNotePaths(vault);
  if (isFromMementoVault(vault)) {
    if (notes.some((path) => path.includes("/") && !isInOwnPlace(path)))
      writeHold(context, { free: OWN_PLACES, born: 0, ours: [], theirs: [] });
    return;
  }
  const files = OWN_PLACES.flatMap((place) => filesIn(vault, place));
  const signed = new Set(files.filter((path) => hasOwnSigns(vault, path)));
  const held = notes.filter((path) => !signed.has(path));
  // An Obsidian vault may show no note yet: its notes can be in the cloud, or in linked folders.
  if (held.length === 0 && (notes.length > 0 || !existsSync(join(vault, ".obsidian")))) return;
  const used = new Set([...COMMON_PLACES, ...files.filter((path) => !signed.has(path)).map(placeOf)]);
  const youngest = held.reduce((latest, path) => Math.max(latest, creationTimeOf(vault, path)), 0);
  writeHold(context, {
    free: OWN_PLACES.filter((place) => !used.has(place)),
    born: Math.min(youngest, Date.now()),
    ours: [...signed].map(pathKey),
    theirs: [],
  });
}

/** The result reads like "14 notes (13 in Journal/, Ideas.md)". */
export function describePlaces(paths: string[], noun = "note"): string {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const place = path.includes("/") ? `${placeOf(path)}/` : path;
    counts.set(place, (counts.get(place) ?? 0) + 1);
  }
  const places = [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([place, count]) => oneLine(place.endsWith("/") ? `${count} in ${place}` : place));
  const more = places.length > NAMED_PLACES ? [`${plural(places.length - NAMED_PLACES, "other place")}`] : [];
  return `${plural(paths.length, noun)} (${[...places.slice(0, NAMED_PLACES), ...more].join(", ")})`;
}

export const HOW_TO_SHARE = 'To share some, run `memento config set share_existing "[FOLDER, FOLDER]"`; `.` is all.';

export const listHeldBack = (context: Context): string[] =>
  holdOf(context) ? listNotePaths(context.vault).filter(heldBackIn(context)) : [];

/** The user sees this remark after an install. It is undefined when nothing is held back. */
export function heldBackRemark(context: Context): string | undefined {
  const held = listHeldBack(context);
  if (held.length === 0) return undefined;
  return `Held back: ${describePlaces(held)}. Your own notes can be searched, but are not injected, sent to a model or pushed. ${HOW_TO_SHARE}`;
}
