import { linkTarget } from "../links.js";
import { formatNoteLink, type NoteLink } from "../session-lines.js";
import {
  type Item,
  itemOf,
  removeIfEmpty,
  replaceItems,
  type Section,
  sectionFor,
  TITLES,
  type Title,
  titleOf,
} from "./layout.js";
import type { OwnLines } from "./own-lines.js";

export interface ListedNote extends NoteLink {
  path: string;
  section: Exclude<Title, "Sessions">;
}

export interface ProjectNotes {
  /** The newest comes first. */
  notes: ListedNote[];
  /** This gives the note of the project that a link leads to. */
  find(target: string): ListedNote | "put away" | undefined;
  /** The index may be a moment behind, and a note that was just forgotten must not come back. */
  exists(note: ListedNote): boolean;
}

const LIMITS: Partial<Record<Title, number>> = { Rules: Infinity, Superseded: 10 };
const LIMIT = 100;
/** Obsidian shows what is left to do in this many notes on the page itself. */
const EMBEDDED = 3;
const NOT_CURRENT: Title[] = ["Not on main", "Needs review", "Superseded"];
const OPENING_LINK = /^[-*+] +!?(\[\[[^[\]]+\]\])/;
/** A save lists a new note so, in every release. */
const BARE_LINK = /^- \[\[[^[\]|#]+\]\]\s*$/;

/** A line that the person wrote about a note stands in for ours, and follows the note when that ceases to be current. */
export function listNotes(sections: Section[], { notes, find, exists }: ProjectNotes, own: OwnLines): void {
  const old = new Map<Section, Set<Item>>();
  const moved = new Map<ListedNote, Item[]>();
  const placed = new Set<ListedNote>();
  for (const section of [...sections]) {
    const title = titleOf(section);
    if (!title || title === "Sessions") continue;
    const taken = section.items.filter((item) => {
      const { line, children, isCode } = item;
      if (isCode) return false;
      const link = OPENING_LINK.exec(line)?.[1];
      const note = link ? find(linkTarget(link)) : undefined;
      const isOurs =
        own.had(line) ||
        (note !== undefined && title === "Notes" && BARE_LINK.test(line)) ||
        (typeof note === "object" && line === `- ${formatNoteLink(note)}`);
      if (isOurs && children.length === 0) return true;
      if (typeof note !== "object") return false;
      if (
        title !== "Notes" &&
        ![title, note.section].some((one) => NOT_CURRENT.includes(one)) &&
        title !== note.section
      ) {
        placed.add(note);
        return false;
      }
      const titled = link === `[[${note.name}]]` ? line.replace(link, () => formatNoteLink(note)) : line;
      moved.set(note, [...(moved.get(note) ?? []), { line: titled, children }]);
      return true;
    });
    old.set(section, new Set(taken));
    // A save makes this section wherever it is missing, at the end of the page or before the sessions.
    if (title === "Notes" && !taken.some(({ line }) => own.had(line))) {
      replaceItems(section, new Set(taken), []);
      old.delete(section);
      removeIfEmpty(sections, section);
    }
  }

  for (const title of TITLES) {
    const all = notes.filter((note) => note.section === title && (moved.has(note) || !placed.has(note)));
    if (all.length === 0) continue;
    const shown = all.filter((note, rank) => rank < (LIMITS[title] ?? LIMIT) || moved.has(note));
    const list = shown.flatMap((note, rank) => {
      const embed = title === "Open work" && rank < EMBEDDED ? "!" : "";
      return moved.get(note) ?? (exists(note) ? itemOf(own.add(`- ${embed}${formatNoteLink(note)}`)) : []);
    });
    if (all.length > shown.length)
      list.push(itemOf(own.add(`- and ${all.length - shown.length} older, among the backlinks`)));
    const section = sectionFor(sections, title);
    replaceItems(section, old.get(section) ?? new Set(), [list]);
    old.delete(section);
  }
  for (const [section, items] of old) {
    replaceItems(section, items, []);
    if (items.size > 0) removeIfEmpty(sections, section);
  }
}
