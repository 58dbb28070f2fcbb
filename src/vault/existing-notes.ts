import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { listFolder, statOf } from "../core/files.js";
import { oneLine, plural } from "../core/text.js";
import {
  creationTimeOf,
  heldBackIn,
  holdOf,
  isInOwnPlace,
  OWN_PLACES,
  placeOf,
  readHold,
  writeHold,
} from "./held-back.js";
import { hasVaultMarker } from "./identity.js";
import { ARCHIVE, listNotePaths, TRASH } from "./paths.js";

const NAMED_PLACES = 5;
const SAMPLED_FILES = 50;

/** Anybody's notes end up in these, so they are never taken to be Memento's alone. */
const COMMON_PLACES = [placeOf(ARCHIVE), TRASH];

/** What memento-vault writes into a daily log, and into a note. */
const SIGNS = {
  fleeting: [/^- \d\d:\d\d `[^`\n]+` .+ — /m],
  notes: [/^source: (?:session|manual|mcp|mcp-capture|inception)\r?$/m, /^type: /m, /^date: /m],
};

function startOf(file: string): string {
  try {
    return readFileSync(file, "utf8").slice(0, 4000);
  } catch {
    return "";
  }
}

/** The names of its folders prove nothing, since any Zettelkasten may have them. */
function isFromMementoVault(vault: string, notes: string[]): boolean {
  if (["vault-identity.json", "memento.yml"].some((name) => existsSync(join(vault, name)))) return true;
  return Object.entries(SIGNS).some(([place, signs]) =>
    notes
      .filter((path) => placeOf(path) === place)
      .slice(-SAMPLED_FILES)
      .map((path) => startOf(join(vault, path)))
      .some((text) => signs.every((sign) => sign.test(text))),
  );
}

function isUsed(vault: string, place: string): boolean {
  const path = join(vault, place);
  return statOf(path)?.isFile() || listFolder(path).some((name) => name !== ".gitkeep" && name !== ".DS_Store");
}

/** Holds back the notes in a folder that is about to become a vault. Call it before anything is written there. */
export function holdExistingNotes({ vault }: Context): void {
  if (hasVaultMarker(vault) || readHold(vault)) return;
  const notes = listNotePaths(vault);
  const isMeantForUs = isFromMementoVault(vault, notes);
  const held = isMeantForUs ? notes.filter((path) => path.includes("/") && !isInOwnPlace(path)) : notes;
  // An Obsidian vault may show no note yet: its notes can be in the cloud, or in linked folders.
  if (held.length === 0 && (isMeantForUs || !existsSync(join(vault, ".obsidian")))) return;
  const free = OWN_PLACES.filter((place) => isMeantForUs || !(COMMON_PLACES.includes(place) || isUsed(vault, place)));
  const youngest = held.reduce((latest, path) => Math.max(latest, creationTimeOf(vault, path)), 0);
  writeHold(vault, { free, born: isMeantForUs ? 0 : Math.min(youngest, Date.now()), ours: [], theirs: [] });
}

/** For example "14 notes (13 in Journal/, Ideas.md)". */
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

/** What to tell the user after an install, or undefined when nothing is held back. */
export function heldBackRemark(context: Context): string | undefined {
  const held = listHeldBack(context);
  if (held.length === 0) return undefined;
  return `Held back: ${describePlaces(held)}. Your own notes can be searched, but are not injected, sent to a model or pushed. ${HOW_TO_SHARE}`;
}
