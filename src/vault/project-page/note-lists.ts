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
const OLDER = /^- and \d+ older, among the backlinks$/;
/** A save lists a new note so, in every release. */
const BARE_LINK = /^- \[\[[^[\]|#]+\]\]\s*$/;

/** This is what a page says of its notes before they are listed again. */
interface Found {
  /** These items leave their sections. */
  old: Map<Section, Set<Item>>;
  /** The person wrote these items about a note. They stand in for its line, or stay where they are if the list is empty. */
  theirs: Map<ListedNote, Item[]>;
}

/** `title` is that of the section, or of the one around it if the person has grouped notes under a heading. */
function readItems(section: Section, title: Title, { find }: ProjectNotes, own: OwnLines, found: Found): Set<Item> {
  const isGroup = !titleOf(section);
  const taken = section.items.filter((item) => {
    const { line, children, isCode } = item;
    if (isCode) return false;
    const link = OPENING_LINK.exec(line)?.[1];
    const note = link ? find(linkTarget(link)) : undefined;
    const isOurs =
      own.had(line) ||
      OLDER.test(line) ||
      (note !== undefined && title === "Notes" && BARE_LINK.test(line)) ||
      (typeof note === "object" &&
        (title === "Open work" ? line.replace("- !", "- ") : line) === `- ${formatNoteLink(note)}`);
    if (isOurs && children.length === 0 && !(isGroup && typeof note === "object")) return true;
    if (typeof note !== "object" || !link) return false;
    if (isOurs || link === `[[${note.name}]]`) item.line = line.replace(link, () => formatNoteLink(note));
    if (isOurs) own.add(item.line);
    // The line follows its note when that ceases to be current, or is current again.
    const moves = isGroup
      ? NOT_CURRENT.includes(note.section) && note.section !== title
      : ["Notes", note.section, ...NOT_CURRENT].includes(title) || NOT_CURRENT.includes(note.section);
    found.theirs.set(note, [...(found.theirs.get(note) ?? []), ...(moves ? [item] : [])]);
    return moves;
  });
  return new Set(taken);
}

function findNotes(sections: Section[], notes: ProjectNotes, own: OwnLines): Found {
  const found: Found = { old: new Map(), theirs: new Map() };
  let title: Title | undefined;
  for (const section of [...sections]) {
    if (!section.heading.startsWith("###")) title = titleOf(section);
    if (!title || title === "Sessions") continue;
    const taken = readItems(section, title, notes, own, found);
    // 0.2.0 makes this section at the top or the end of the page, so it is made again where it belongs.
    if (titleOf(section) === "Notes" && ![...taken].some(({ line }) => own.had(line))) {
      replaceItems(section, taken, []);
      removeIfEmpty(sections, section);
    } else found.old.set(section, taken);
  }
  return found;
}

export function listNotes(sections: Section[], projectNotes: ProjectNotes, own: OwnLines): void {
  const { notes, exists } = projectNotes;
  const { old, theirs } = findNotes(sections, projectNotes, own);
  for (const title of TITLES) {
    const all = notes.filter((note) => note.section === title && theirs.get(note)?.length !== 0);
    if (all.length === 0) continue;
    const shown = all.filter((note, rank) => rank < (LIMITS[title] ?? LIMIT) || theirs.has(note));
    const list = shown.flatMap((note, rank) => {
      const embed = title === "Open work" && rank < EMBEDDED ? "!" : "";
      return theirs.get(note) ?? (exists(note) ? itemOf(own.add(`- ${embed}${formatNoteLink(note)}`)) : []);
    });
    if (all.length > shown.length)
      list.push(itemOf(own.add(`- and ${all.length - shown.length} older, among the backlinks`)));
    const section = sectionFor(sections, title);
    replaceItems(section, old.get(section) ?? new Set(), [list]);
    old.delete(section);
  }
  for (const [section, items] of old) {
    replaceItems(section, items, []);
    if (items.size > 0 && titleOf(section)) removeIfEmpty(sections, section);
  }
}
