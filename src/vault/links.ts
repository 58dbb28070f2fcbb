import { idOf } from "./paths.js";

export const WIKILINK = /(!?)\[\[([^[\]\n]{1,500})\]\]/g;

/** The note that `[[folder/Note#Heading|text]]`, or its inside, points at. */
export function linkTarget(link: string): string {
  const target = (link.replace(/^!?\[\[|\]\]$/g, "").split(/\\?\||#/)[0] ?? "").trim();
  return idOf(target) || target;
}

/** The distinct targets of the wikilinks and embeds in `prose`. */
export function findLinks(prose: string): string[] {
  return [...new Set([...prose.matchAll(WIKILINK)].map(([link]) => linkTarget(link)).filter(Boolean))];
}
