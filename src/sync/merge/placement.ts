import { roleOf } from "../../search/note-role.js";
import { findFrontmatter, readPropertyLines } from "../../vault/frontmatter-block.js";
import { WIKILINK } from "../../vault/links.js";
import { idOf, isTrashed, nameKey, stemOf } from "../../vault/paths.js";
import { namesForRemote, projectIndexPath } from "../../vault/project.js";
import { isHidden, isMarkdown, isProjectIndex } from "../file-kinds.js";
import { areDuplicates, traceLineage } from "./lineage.js";
import type { Side } from "./side.js";
import type { Versions } from "./three-way.js";

/** A placement gives one file's path on each side that has it, and its path in the merged vault. */
export interface Placement extends Partial<Versions<string>> {
  path: string;
}

const isNote = (path: string): boolean => isMarkdown(path) && roleOf(path, undefined, true) !== "structure";
/** In these folders our names are unique across the vault, so that a link needs no folder. */
const isLinkedByName = (path: string): boolean => /^(?:notes|archive)\//.test(path) && isMarkdown(path);

/**
 * This places the files that the base had. A move is followed, except into the trash when the other side wrote in the
 * note meanwhile.
 */
function placeKnown(sides: Versions<Side>, places: Omit<Versions<Map<string, string>>, "base">): Placement[] {
  const wording = (side: Side, path: string): string => side.note(path).body.replace(WIKILINK, "");
  return [...sides.base.tree.keys()].flatMap((base) => {
    const [ours, theirs] = [places.ours.get(base), places.theirs.get(base)];
    if (ours === undefined || theirs === undefined) {
      const [side, path] = ours === undefined ? [sides.theirs, theirs] : [sides.ours, ours];
      const isEdited = path !== undefined && side.tree.get(path)?.id !== sides.base.tree.get(base)?.id;
      // A forget has to see the new name, to take it out of the links.
      const isRenamed = path !== undefined && !isTrashed(path) && stemOf(path) !== stemOf(base);
      return isEdited || isRenamed ? { base, ours, theirs, path } : [];
    }
    const [side, live] = isTrashed(ours) ? [sides.theirs, theirs] : [sides.ours, ours];
    const isContested = isTrashed(ours) !== isTrashed(theirs) && !isTrashed(base);
    if (isContested && (live !== base || wording(side, live) !== wording(sides.base, base)))
      return { base, ours, theirs, path: live };
    return { base, ours, theirs, path: theirs === base ? ours : theirs };
  });
}

function remoteOf(side: Side, path: string): string | undefined {
  const remote = isProjectIndex(path) && readPropertyLines(findFrontmatter(side.text(path))?.source ?? "").remote;
  return typeof remote === "string" && namesForRemote(remote).includes(stemOf(path)) ? remote : undefined;
}

/** The counterpart is the file that they added which is the same as the one that we added at `path`. */
function counterpartOf({ ours, theirs }: Versions<Side>, path: string, added: Map<string, string>): string | undefined {
  const namesake = added.get(nameKey(path));
  const remote = remoteOf(ours, path);
  if (remote) {
    const same = namesForRemote(remote)
      .flatMap((name) => added.get(nameKey(projectIndexPath(name))) ?? [])
      .find((index) => remoteOf(theirs, index) === remote);
    return same ?? (namesake && !remoteOf(theirs, namesake) ? namesake : undefined);
  }
  if (namesake === undefined || !isNote(path) || ours.tree.get(path)?.id === theirs.tree.get(namesake)?.id)
    return namesake;
  return areDuplicates(ours.note(path), theirs.note(namesake)) ? namesake : undefined;
}

function* otherNames(path: string, remote: string | undefined): Generator<string> {
  if (remote) yield* namesForRemote(remote).map(projectIndexPath);
  const [, name, extension] = /^(.*?)((?:(?:\.conflict-[\d-]+)?\.md)|(?<=[^/])\.[^./]*|)$/is.exec(path) ?? [];
  for (let number = 2; ; number++) {
    if (isTrashed(path)) yield `${name?.replace(/\.trashed-\d+$/, "")}.trashed-${number}${extension}`;
    else yield extension?.startsWith(".conflict-") ? `${idOf(path)}-${number}.md` : `${name}-${number}${extension}`;
  }
}

/** A name that the remote has stays with its file, since other machines may know it. Ours gives way. */
function giveWay(placements: Placement[], sides: Versions<Side>): void {
  const isOurName = ({ path, theirs }: Placement): boolean => path !== theirs;
  const [paths, folders, newStems] = [new Set<string>(), new Set<string>(), new Map<string, string>()];
  const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  const take = (path: string): void => {
    paths.add(nameKey(path));
    for (const folder of foldersOf(nameKey(path))) folders.add(folder);
  };
  const isTaken = (path: string): boolean => paths.has(nameKey(path)) || folders.has(nameKey(path));
  for (const { path, base } of placements.filter((placement) => !isOurName(placement))) {
    take(path);
    if (path !== base && isMarkdown(path) && !isHidden(path)) newStems.set(nameKey(stemOf(path)), path);
  }
  const stems = new Set(placements.filter(({ path }) => !isHidden(path)).map(({ path }) => nameKey(stemOf(path))));
  const displaced = placements.filter(isOurName).filter((placement) => {
    // One of their files may have the name of one of our folders.
    const blocked = foldersOf(placement.path).find((folder) => paths.has(nameKey(folder)));
    if (blocked) placement.path = `${blocked}-2${placement.path.slice(blocked.length)}`;
    const { path } = placement;
    const namesake = isNote(path) && !isHidden(path) ? newStems.get(nameKey(stemOf(path))) : undefined;
    if (isTaken(path) || (namesake && [path, namesake].some(isLinkedByName))) return true;
    take(path);
    return false;
  });
  for (const placement of displaced) {
    for (const path of otherNames(placement.path, remoteOf(sides.ours, placement.path))) {
      if (isTaken(path) || (!isHidden(path) && stems.has(nameKey(stemOf(path))))) continue;
      placement.path = path;
      take(path);
      stems.add(nameKey(stemOf(path)));
      break;
    }
  }
}

/** The result says which files the merged vault has, and where. No two paths differ in case alone. */
export function placeFiles(sides: Versions<Side>): Placement[] {
  const [ours, theirs] = [traceLineage(sides.base, sides.ours), traceLineage(sides.base, sides.theirs)];
  const theirNew = new Map(theirs.added.map((path): [string, Placement] => [path, { theirs: path, path }]));
  const byKey = new Map(theirs.added.map((path) => [nameKey(path), path]));
  const placements = [...placeKnown(sides, { ours: ours.places, theirs: theirs.places }), ...theirNew.values()];
  for (const path of ours.added) {
    const counterpart = theirNew.get(counterpartOf(sides, path, byKey) ?? "");
    if (counterpart && counterpart.ours === undefined) counterpart.ours = path;
    else placements.push({ ours: path, path });
  }
  giveWay(placements, sides);
  return placements;
}
