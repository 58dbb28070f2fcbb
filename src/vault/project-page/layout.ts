import { maskCode } from "../markdown-code.js";

/** The text before the first heading is a section with an empty heading. Lines have no line ends. */
export interface Section {
  heading: string;
  items: Item[];
}

/** An item is a list item with the lines that belong below it, or any other single line. */
export interface Item {
  line: string;
  children: string[];
  isCode?: boolean;
}

/** Memento's sections come in this order, wherever the person's own stand among them. */
export const TITLES = [
  "Rules",
  "Open work",
  "Decisions",
  "Pitfalls",
  "Sessions",
  "Notes",
  "Not on main",
  "Needs review",
  "Older decisions",
  "Older pitfalls",
  "Superseded",
] as const;

export type Title = (typeof TITLES)[number];

export const itemOf = (line: string): Item => ({ line, children: [] });
export const isBlank = ({ line }: Item): boolean => line.trim() === "";

export function titleOf({ heading }: Section): Title | undefined {
  const written = /^## +(.*?)[ #]*$/.exec(heading)?.[1]?.toLowerCase();
  return TITLES.find((title) => title.toLowerCase() === written);
}

/** These open a block of their own: a list item, a fence, a rule, HTML, or a comment or formula of several lines. */
const OTHER_BLOCK = /^(?:[-*+](?: |$)|```|~~~|[-*_=]{3}|<|\$\$|%%(?!.*%%))/;
const SESSION = /^- (?:\d{4}-\d\d-\d\d `|\[\[fleeting\/)/;

/** A line belongs to the list item above if it is indented or follows at once. So does a paragraph below a session. */
function parentOf(line: string, { items }: Section): Item | undefined {
  const above = line.trim() ? items.findLast((item) => !isBlank(item)) : undefined;
  if (!above || above.isCode || !/^[-*+] /.test(above.line)) return undefined;
  if (/^[ \t]/.test(line)) return above;
  return !OTHER_BLOCK.test(line) && (above === items.at(-1) || SESSION.test(above.line)) ? above : undefined;
}

export function readSections(body: string): Section[] {
  const lines = body.replace(/\n$/, "").split("\n");
  const masked = maskCode(body).split("\n");
  let section: Section = { heading: "", items: [] };
  const sections = [section];
  for (const [at, line] of lines.entries()) {
    const isCode = line[0] !== masked[at]?.[0];
    const parent = parentOf(line, section);
    if (!isCode && /^#{1,6}[ \t]/.test(line)) {
      section = { heading: line, items: [] };
      sections.push(section);
    } else if (parent) {
      const blanks = section.items.splice(section.items.lastIndexOf(parent) + 1);
      parent.children.push(...blanks.map((blank) => blank.line), line);
    } else section.items.push({ line, children: [], isCode });
  }
  return sections;
}

export const formatSections = (sections: Section[]): string =>
  sections
    .flatMap(({ heading, items }) => [heading || [], items.map(({ line, children }) => [line, ...children])].flat(3))
    .join("\n")
    .replace(/\n*$/, "\n");

function trimmed(items: Item[]): Item[] {
  const isText = (item: Item): boolean => !isBlank(item);
  return items.slice(Math.max(0, items.findIndex(isText)), items.findLastIndex(isText) + 1);
}

/** The `blocks` stand where the first of `old` stood, or else at the end. All else keeps its order. */
export function replaceItems(section: Section, old: Set<Item>, blocks: Item[][]): void {
  if (old.size === 0 && blocks.flat().length === 0) return;
  const { items } = section;
  const first = old.size > 0 ? items.findIndex((item) => old.has(item)) : items.length;
  const after = items.slice(first).filter((item) => !old.has(item));
  const isSecondBlank = (item: Item, at: number): boolean =>
    !item.isCode && isBlank(item) && after[at - 1]?.line === "";
  const parts = [items.slice(0, first), ...blocks, after.filter((item, at) => !isSecondBlank(item, at))];
  const filled = parts.map(trimmed).filter((part) => part.length > 0);
  section.items = [itemOf(""), ...filled.flatMap((part) => [...part, itemOf("")])];
}

/** A missing section is made before the first of those that belong after it. */
export function sectionFor(sections: Section[], title: Title): Section {
  const found = sections.find((section) => titleOf(section) === title);
  if (found) return found;
  const later: (Title | undefined)[] = TITLES.slice(TITLES.indexOf(title) + 1);
  const next = sections.findIndex((section) => later.includes(titleOf(section)));
  const at = next < 0 ? sections.length : next;
  const above = sections[at - 1]?.items;
  if (above && above.at(-1)?.line !== "") above.push(itemOf(""));
  const section = { heading: `## ${title}`, items: [itemOf("")] };
  sections.splice(at, 0, section);
  return section;
}

/** A heading stays if it has text below it, or a heading of a lower level. */
export function removeIfEmpty(sections: Section[], section: Section): void {
  const at = sections.indexOf(section);
  if (section.items.every(isBlank) && !sections[at + 1]?.heading.startsWith("###")) sections.splice(at, 1);
}
