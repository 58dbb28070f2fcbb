import { idOf } from "./paths.js";

export const WIKILINK = /(!?)\[\[([^[\]\n]{1,500})\]\]/g;
/** The address in `[text](address)`, `[text](<address>)` or `[label]: address`. */
const ADDRESS =
  /(?<=\]\(|^ {0,3}\[[^\]^\n]{1,200}\]: )(?:<([^<>\n]{1,1000})>|((?:[^\s()<>]|\([^\s()]{0,100}\)){1,1000}))/gm;

/** Where a link names its file: the part before any `#heading` or `|text`. */
export interface LinkPlace {
  kind: "wiki" | "markdown";
  start: number;
  end: number;
  /** With `.md` if it was written, and URL escapes undone. */
  target: string;
}

/** The note that `[[folder/Note#Heading|text]]`, or its inside, points at. */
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

/** The wikilinks, embeds and Markdown links in `prose` that lead to a file, in order. */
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

/** The distinct targets of the wikilinks and embeds in `prose`, and of its Markdown links to notes. */
export function findLinks(prose: string): string[] {
  const targets = findLinkPlaces(prose)
    .filter(({ kind, target }) => kind === "wiki" || /\.md$/i.test(target))
    .map(({ target }) => (idOf(target) || target).replace(/^\/+/, ""));
  return [...new Set(targets)];
}
