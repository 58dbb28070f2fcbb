import { Relinker } from "../../notes/relink.js";
import { parseNote } from "../../vault/note.js";
import { homePathOf, isTrashed, stemOf } from "../../vault/paths.js";
import { setProperties } from "../../vault/set-properties.js";
import { SNAPSHOT_PATH } from "../../vault/snapshot-facts.js";
import { isHidden, isMarkdown, isProjectIndex } from "../file-kinds.js";
import type { Placement } from "./placement.js";
import type { Versions } from "./three-way.js";

const isLinkable = (path: string): boolean => isMarkdown(path) && !isHidden(path);

/**
 * The result is the path that a trashed note last had. Obsidian's trash keeps no folders, so only a new name counts.
 */
function pathBeforeTrash(trashed: string, base: string): string {
  const home = homePathOf(trashed);
  return stemOf(home) === stemOf(base) ? base : home;
}

/** A project is also named, without a link, by its notes, its index and its facts. */
function renameProject(path: string, text: string, names: Map<string, string>): string {
  if (path === SNAPSHOT_PATH) return text.replace(/(?<=^- \[)[^\]\s]+(?=\] )/gm, (name) => names.get(name) ?? name);
  const { project = "", title, problem } = parseNote(path, text);
  if (problem) return text;
  const [key, name] = isProjectIndex(path) ? ["title", names.get(title)] : ["project", names.get(project)];
  return name ? setProperties(text, { [key]: name }) : text;
}

/**
 * The returned function rewrites the links in one side's files, so that they reach the same notes after the merge has
 * placed those.
 */
export function followMoves(
  vault: string,
  placements: Placement[],
  side: keyof Versions<unknown>,
): (path: string, text: string) => string {
  const present = new Set(placements.map((placement) => placement[side]));
  const files = placements.flatMap(({ [side]: own, base, path: to }) => {
    // Links to a note that this side trashed or removed still use its old name, unless another note has it now.
    const last = own && base && isTrashed(own) ? pathBeforeTrash(own, base) : base;
    const from = own && isLinkable(own) ? own : present.has(last) ? undefined : last;
    return from && isLinkable(from) ? { from, to } : [];
  });
  const moves = new Map(
    files.filter(({ from, to }) => from !== to && isLinkable(to)).map(({ from, to }) => [from, to]),
  );
  if (moves.size === 0) return (_path, text) => text;
  const relinker = new Relinker(
    vault,
    files.map(({ from }) => from),
    moves,
  );
  const projects = new Map(
    [...moves].filter((ends) => ends.every(isProjectIndex)).map(([from, to]) => [stemOf(from), stemOf(to)]),
  );
  return (path, text) =>
    isLinkable(path) ? relinker.rewrite(path, projects.size > 0 ? renameProject(path, text, projects) : text) : text;
}
