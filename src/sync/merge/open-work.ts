import { type OpenItem, readOpenItems, uniqueItems, withItems, wordingOfItem } from "../../vault/open-items.js";
import { setProperties } from "../../vault/set-properties.js";
import { changesBetween } from "../repository.js";
import type { Side } from "./side.js";
import type { Versions } from "./three-way.js";

/* Each session's list of open work is a file of its own, so the lists of one branch are merged across their paths. */

interface List {
  side: keyof Versions<unknown>;
  path: string;
  items: OpenItem[];
}

export interface MergedLists {
  /** These files take no part in the rest of the merge. */
  replaced: Set<string>;
  /** The texts of the merged lists are keyed by their paths. */
  texts: Map<string, string>;
}

/** Where both sides changed a branch's list, one list has what either added, less what either finished. */
export function mergeOpenWork(sides: Versions<Side>): MergedLists {
  const changes = [sides.ours, sides.theirs].map(({ tree }) => changesBetween(sides.base.tree, tree));
  const byBranch = new Map<string, List[]>();
  const others = new Set<string>();
  for (const path of new Set(changes.flatMap((changed) => [...changed.keys()]))) {
    for (const side of ["base", "ours", "theirs"] as const) {
      if (!path.startsWith("notes/") || !sides[side].tree.has(path)) continue;
      const items = readOpenItems(sides[side].text(path));
      if (!items) others.add(path);
      else {
        const { project, branch } = sides[side].note(path);
        const key = JSON.stringify([project?.toLowerCase(), branch]);
        byBranch.set(key, [...(byBranch.get(key) ?? []), { side, path, items }]);
      }
    }
  }

  const merged: MergedLists = { replaced: new Set(), texts: new Map() };
  for (const lists of byBranch.values()) {
    const paths = lists.map(({ path }) => path);
    // A list that the person edited is theirs, and is merged as any note is.
    if (paths.some((path) => others.has(path)) || !changes.every((one) => paths.some((path) => one.has(path))))
      continue;
    const has = (name: List["side"], item: OpenItem): boolean =>
      lists.some(({ side, items }) => side === name && items.map(wordingOfItem).includes(wordingOfItem(item)));
    const noteOf = ({ side, path }: List) => sides[side].note(path);
    const current = lists
      .filter(({ side }) => side !== "base")
      .sort((a, b) => (noteOf(b).date ?? 0) - (noteOf(a).date ?? 0) || (a.path < b.path ? -1 : 1));
    const items = uniqueItems(current.flatMap((list) => list.items)).filter(
      (item) => !has("base", item) || (has("ours", item) && has("theirs", item)),
    );
    for (const path of paths) merged.replaced.add(path);
    const [newest] = current;
    if (!newest || items.length === 0) continue;
    // To have approved or written one list is not to have approved the other's items.
    const source = current.map((list) => noteOf(list).source).find((one) => one !== "manual");
    const text = withItems(sides[newest.side].text(newest.path), items);
    merged.texts.set(newest.path, current.length > 1 ? setProperties(text, { source, reviewed: null }) : text);
  }
  return merged;
}
