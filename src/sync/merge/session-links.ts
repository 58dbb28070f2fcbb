import { mapVersions, mergeAsSets, type Versions } from "./three-way.js";

const SESSION_LINE = /^- \d\d:\d\d `([^`]+)`.*/gm;
const LINKS = /(?: · \[\[[^[\]]+\]\])*$/;

function partsOf(line: string): { text: string; links: string[] } {
  const at = line.search(LINKS);
  return {
    text: line.slice(0, at),
    links: line
      .slice(at)
      .split(/(?<=\]\])(?= · )/)
      .filter(Boolean),
  };
}

/** The result is undefined where both sides reworded the line, each in its own way. */
function mergeLine(lines: Versions<string>): string | undefined {
  const parts = mapVersions(lines, partsOf);
  const { base, ours, theirs } = mapVersions(parts, ({ text }) => text);
  if (ours !== base && theirs !== base && ours !== theirs) return undefined;
  return (ours === base ? theirs : ours) + mergeAsSets(mapVersions(parts, ({ links }) => links)).join("");
}

function onlyLines(body: string): Map<string, string | undefined> {
  const lines = new Map<string, string | undefined>();
  for (const [line, id = ""] of body.matchAll(SESSION_LINE)) lines.set(id, lines.has(id) ? undefined : line);
  return lines;
}

/**
 * Moving or forgetting a note changes the line that links to it, on whichever machine that is done. Where both sides
 * changed one session's line, both get the merged line, so that the log does not end with two.
 */
export function withLinksMerged(bodies: Versions<string>): Versions<string> {
  const lines = mapVersions(bodies, onlyLines);
  const merged = (line: string, id: string): string => {
    const { base, ours, theirs } = mapVersions(lines, (side) => side.get(id));
    const isDisputed = base && ours && theirs && new Set([base, ours, theirs]).size === 3;
    return (isDisputed && mergeLine({ base, ours, theirs })) || line;
  };
  return { ...mapVersions(bodies, (body) => body.replace(SESSION_LINE, merged)), base: bodies.base };
}
