import { fingerprint } from "../core/fingerprint.js";
import { oneLine } from "../core/text.js";
import { parseFrontmatter } from "./frontmatter.js";
import { findFrontmatter } from "./frontmatter-block.js";
import { parseNote } from "./note.js";
import { formatBody, formatFrontmatter, type Properties } from "./note-text.js";
import { setProperties } from "./set-properties.js";

/* The open work that sessions leave is a note with one list. Its properties say who left each item, and when. */

export interface OpenItem {
  /** The text is one line of Markdown that is safe to insert. */
  text: string;
  day: string;
  session: string;
  /** The item rewords what these sessions left, and may have their words. */
  from?: string[];
}

/** The fingerprint tells whether the note has changed since it was read. */
export interface SeenNote {
  path: string;
  fingerprint: string;
}

/** A change is journalled before it is made, and making it again changes nothing. */
export interface OpenWorkChange {
  project: string;
  branch?: string;
  session: string;
  source: string;
  time: number;
  hadBranch?: boolean;
  items: OpenItem[];
  /** These lists are removed, since git has them and the trash would gain one with every session. */
  replaces: SeenNote[];
  finishes: SeenNote[];
}

const checksumOf = (title: string, body: string): string => fingerprint(oneLine(`${title} ${body}`)).slice(0, 12);

export const sessionsOfItem = ({ session, from = [] }: Omit<OpenItem, "text">): string[] => [session, ...from];

export const wordingOfItem = ({ text }: Pick<OpenItem, "text">): string =>
  text.toLowerCase().replace(/&lt;|[^\p{L}\p{N}]/gu, "");

export const uniqueItems = (items: OpenItem[]): OpenItem[] => [
  ...new Map(items.filter(wordingOfItem).map((item) => [wordingOfItem(item), item])).values(),
];

export const titleOfList = (project: string, branch?: string): string =>
  `Left to do in ${project}${branch ? ` (${branch})` : ""}`;

const listOf = (items: OpenItem[]): string => items.map(({ text }) => `- ${text}`).join("\n");

const propertiesOf = (title: string, items: OpenItem[]): Properties => ({
  "left-by": items.map((item) => [item.day, ...sessionsOfItem(item)].join(" ")),
  checksum: checksumOf(title, listOf(items)),
});

export const formatOpenItems = (title: string, properties: Properties, items: OpenItem[]): string =>
  formatFrontmatter({ title, type: "open-work", ...properties, ...propertiesOf(title, items) }) +
  formatBody(listOf(items), [], []);

/** The list gets these items, and still counts as unedited. With `session`, it becomes that session's. */
export function withItems(noteText: string, items: OpenItem[], session?: string): string {
  const text = setProperties(noteText, { ...propertiesOf(parseNote("", noteText).title, items), session_id: session });
  return text.slice(0, findFrontmatter(text)?.bodyStart) + formatBody(listOf(items), [], []);
}

/** Each entry belongs to the item at the same place in the list, unless the person has edited that. */
export function leftBy(noteText: string): Omit<OpenItem, "text">[] {
  if (!noteText.includes("left-by:")) return [];
  return [parseFrontmatter(noteText).properties["left-by"] ?? []].flat().map((entry) => {
    const [day = "", session = "", ...from] = String(entry).split(" ");
    return { day, session, from };
  });
}

export const itemTexts = (noteText: string): string[] =>
  noteText.slice(findFrontmatter(noteText)?.bodyStart).match(/(?<=^- ).*/gm) ?? [];

/** The result is undefined for any other note, and for one that the person has edited, which is then theirs. */
export function readOpenItems(noteText: string): OpenItem[] | undefined {
  const origins = leftBy(noteText);
  if (origins.length === 0) return undefined;
  const { title, body } = parseNote("", noteText);
  const texts = itemTexts(noteText);
  const isUnedited = parseFrontmatter(noteText).properties.checksum === checksumOf(title, body);
  return isUnedited ? origins.map((origin, at) => ({ ...origin, text: texts[at] ?? "" })) : undefined;
}
