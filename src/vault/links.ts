import { idOf } from "./paths.js";

export const WIKILINK = /(!?)\[\[([^[\]\n]{1,500})\]\]/g;
/** This matches the address in `[text](address)`, `[text](<address>)` or `[label]: address`. */
const ADDRESS =
  /(?<=\]\(|^ {0,3}\[[^\]^\n]{1,200}\]: )(?:<([^<>\n]{1,1000})>|((?:[^\s()<>]|\([^\s()]{0,100}\)){1,1000}))/gm;

/** A place is the part of a link that names its file, before any `#heading` or `|text`. */
export interface LinkPlace {
  kind: "wiki" | "markdown";
  start: number;
  end: number;
  /** The target keeps `.md` if that was written, and its URL escapes are undone. */
  target: string;
}

/** `link` is `[[folder/Note#Heading|text]]` or its inside. The result is the note that it points at. */
export function linkTarget(link: string): string {
  const target = (link.replace(/^!?\[\[|\]\]$/g, "").split(/\\?\||#/)[0] ?? "").trim();
  return idOf(target) || target;
}

function unescaped(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** The wikilinks, embeds and Markdown links that lead to a file are listed in order. */
export function findLinkPlaces(prose: string): LinkPlace[] {
  const places: LinkPlace[] = [];
  for (const { index, 1: bang = "", 2: inside = "" } of prose.matchAll(WIKILINK)) {
    const name = inside.split(/\\?\||#/)[0] ?? "";
    const start = index + bang.length + 2 + name.length - name.trimStart().length;
    places.push({ kind: "wiki", start, end: start + name.trim().length, target: name.trim() });
  }
  for (const { index, 1: bracketed, 2: bare = "" } of /\][(:]/.test(prose) ? prose.matchAll(ADDRESS) : []) {
    const address = (bracketed ?? bare).split("#")[0] ?? "";
    if (/^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(address)) continue;
    const start = index + (bracketed ? 1 : 0);
    places.push({ kind: "markdown", start, end: start + address.length, target: unescaped(address) });
  }
  return places.filter(({ target }) => target !== "").sort((a, b) => a.start - b.start);
}

/** Wikilinks, embeds and Markdown links to notes all count. Each target is listed once. */
export function findLinks(prose: string): string[] {
  const targets = findLinkPlaces(prose)
    .filter(({ kind, target }) => kind === "wiki" || /\.md$/i.test(target))
    .map(({ target }) => (idOf(target) || target).replace(/^\/+/, ""));
  return [...new Set(targets)];
}
