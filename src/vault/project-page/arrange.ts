import { findFrontmatter } from "../frontmatter-block.js";
import { lineEndOf } from "../sections.js";
import { formatSections, isBlank, itemOf, readSections, replaceItems, sectionFor, titleOf } from "./layout.js";
import { listNotes, type ProjectNotes } from "./note-lists.js";
import { countNotices, isNotice, LOG_START, OwnLines } from "./own-lines.js";
import { listSessions } from "./session-list.js";

/**
 * A project's page becomes a briefing. The result depends on the text and the notes alone, so every machine comes to
 * the same page. Without `notes`, their lists stay as they are.
 */
export function arrangePage(text: string, notes?: ProjectNotes): string {
  const bodyStart = findFrontmatter(text)?.bodyStart ?? 0;
  const sections = readSections(text.slice(bodyStart).replaceAll("\r\n", "\n"));
  const own = new OwnLines(text);
  const main = sectionFor(sections, "Sessions");
  for (const section of sections)
    replaceItems(section, new Set(section.items.filter(({ line, isCode }) => !isCode && isNotice(line))), []);
  if (notes) listNotes(sections, notes, own);
  let isLog = false;
  for (const section of sections) {
    // A ticket has a section of its own, which is named in capitals.
    const { heading } = section;
    if (!heading.startsWith("###")) isLog = titleOf(section) === "Sessions" || /^## \P{Ll}+$/u.test(heading);
    if (!notes && section !== main && titleOf(section))
      for (const { line } of section.items) if (own.had(line)) own.add(line);
    listSessions(section, isLog, own);
  }
  // Code at the end of the page may lack its closing fence, and would then swallow the notice.
  const foot = sections.findLast(({ items }) => !items.findLast((item) => !isBlank(item))?.isCode) ?? main;
  replaceItems(foot, new Set(), [[itemOf(own.notice())]]);
  return text.slice(0, bodyStart) + formatSections(sections).replaceAll("\n", lineEndOf(text));
}

/** A page needs its notes listed again if it is new or merged, or if 0.2.0 has added a link that it had already. */
export function hasUnlistedNotes(text: string): boolean {
  const bare = [...text.matchAll(/^- (\[\[[^|\n]+)\]\]\r?$/gm)];
  return countNotices(text) !== 1 || bare.some(([, opening]) => text.includes(`${opening}|`));
}

export const isArranged = (text: string): boolean => countNotices(text) > 0 || text.includes(LOG_START);

/** This is for a change to the logged lines alone. A page that was never arranged stays as it is. */
export const withSessionsListed = (text: string): string => (isArranged(text) ? arrangePage(text) : text);
