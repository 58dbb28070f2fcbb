import { posix } from "node:path";
import { readDate } from "./dates.js";
import { parseFrontmatter } from "./frontmatter.js";
import { ARCHIVE } from "./paths.js";
import { setProperties } from "./set-properties.js";

/** A note whose frontmatter is broken gets no mark. */
export function withArchiveMark(text: string, from: string, reason?: string): string {
  if (parseFrontmatter(text).problem) return text;
  const mark = { "archived-on": new Date(), "archived-from": from, "archived-because": reason ?? null };
  return setProperties(text, { ...mark, "restored-on": null });
}

export function withRestoredMark(text: string): string {
  if (parseFrontmatter(text).problem) return text;
  const unmarked = { "archived-on": null, "archived-from": null, "archived-because": null };
  return setProperties(text, { ...unmarked, "restored-on": new Date() });
}

/** An archived note is restored to this path. Anyone may have edited the mark, so it must name a visible note. */
export function originOf(path: string, text: string): string {
  const from = parseFrontmatter(text).properties["archived-from"];
  const isUsable =
    typeof from === "string" &&
    from === posix.normalize(from) &&
    /\.md$/i.test(from) &&
    !/^\/|(?:^|\/)(?:\.|node_modules\/)/.test(from) &&
    !from.startsWith(ARCHIVE);
  return isUsable ? from : `notes/${path.slice(ARCHIVE.length).replace(/^notes\//, "")}`;
}

export function restoredOn(text: string): number | undefined {
  if (!text.includes("restored-on")) return undefined;
  const time = readDate(String(parseFrontmatter(text).properties["restored-on"] ?? ""));
  return typeof time === "number" ? time : undefined;
}
