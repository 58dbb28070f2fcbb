import { posix } from "node:path";
import { cut, oneLine } from "../core/text.js";
import { readDate } from "./dates.js";
import { parseFrontmatter } from "./frontmatter.js";
import { ARCHIVE } from "./paths.js";
import { setProperties } from "./set-properties.js";

const RETIRED = "a later session showed that it no longer holds";
const RETIRED_BY = /^session (\S+) showed that it no longer holds: /;
const QUOTE_CHARS = 400;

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

export function archivedBecause(text: string): string | undefined {
  const reason = parseFrontmatter(text).properties["archived-because"];
  return typeof reason === "string" ? oneLine(reason) : undefined;
}

/** This is the `archived-because` of a doubtful note that a session retired. */
export const retirementReason = (sessionId: string, quote: string): string =>
  `session ${sessionId} showed that it no longer holds: ${cut(oneLine(quote), QUOTE_CHARS)}`;

/** The note stays in the archive, and loses the words and the id of a session that is forgotten. */
export function withoutRetirementQuote(
  text: string,
  isForgotten: (sessionId: string, quote: string) => boolean,
): string {
  if (!text.includes("archived-because")) return text;
  const { properties, problem } = parseFrontmatter(text);
  const reason = String(properties["archived-because"]);
  const [opening, sessionId] = RETIRED_BY.exec(reason) ?? [];
  return !problem && opening && sessionId && isForgotten(sessionId, reason.slice(opening.length))
    ? setProperties(text, { "archived-because": RETIRED })
    : text;
}

/** A retirement is a session's evidence that a doubtful note no longer holds. */
export interface Retirement {
  path: string;
  time: number;
  quote: string;
}
