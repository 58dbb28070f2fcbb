import { privateSpans } from "../core/redact/redact.js";
import { replaceSpans } from "../core/redact/span.js";
import { DAY_MS } from "../core/time.js";
import { COMMENTS } from "../search/preview.js";
import { isOurLine, type OurLine, projectsOf, readSnapshot, type SnapshotLine } from "../vault/snapshot-facts.js";
import { safeText, withoutEmptyHeadings } from "./briefing-text.js";

/*
 * This module decides how much of memory.md one session is given. The worker and `doctor` measure with the same rule.
 */

export const SNAPSHOT_CHARS = 2500;
/** A fact that goes unsaid for this long counts one step less. */
const AGE_OF_ONE_STEP = 180 * DAY_MS;

export type ShownLine = SnapshotLine & { shown: string };

const lineBreaksOf = (text: string): string => text.replace(/[^\n]/g, "");

/** A session may see these lines. They hold no comments or private text, but are not yet redacted. */
export function shownLines(vault: string, file: string): ShownLine[] {
  const open = /<\/?private/i.test(file) ? replaceSpans(file, privateSpans(file), lineBreaksOf) : file;
  const rows = open.replace(COMMENTS, lineBreaksOf).split("\n");
  const seen = new Set<string>();
  return readSnapshot(file, projectsOf(vault)).flatMap((line) => {
    const row = rows[line.number]?.trimEnd() ?? "";
    const key = `${line.project} ${line.text}`;
    // Two machines can each have added the same fact.
    if (row === "" || (line.isOurs && seen.has(key))) return [];
    seen.add(key);
    return { ...line, shown: line.isOurs ? `- ${line.text}` : row };
  });
}

/** A project gets the general lines as well as its own. */
export const linesFor = <Line extends SnapshotLine>(lines: Line[], project: string | undefined): Line[] =>
  lines.filter((line) => !line.project || line.project.toLowerCase() === project?.toLowerCase());

export const textOfLines = (lines: ShownLine[]): string => withoutEmptyHeadings(lines.map(({ shown }) => shown));

/** A general fact serves every project, so one project's facts do not push it out as easily. */
const usefulness = ({ weight, time, project }: OurLine): number =>
  weight + (project ? 0 : 0.5) + time / AGE_OF_ONE_STEP;

/** These facts of ours must go for `lines` to fit. The least useful comes first. */
export function overflowOf(lines: ShownLine[], mayGo = (_line: OurLine): boolean => true): (ShownLine & OurLine)[] {
  let excess = textOfLines(lines).length - SNAPSHOT_CHARS;
  return lines
    .filter((line): line is ShownLine & OurLine => isOurLine(line) && mayGo(line))
    .sort((a, b) => usefulness(a) - usefulness(b))
    .filter(({ shown }) => {
      const mustGo = excess > 0;
      excess -= shown.length + 1;
      return mustGo;
    });
}

/** When the user's own lines have grown, ours give way to them. */
export function snapshotText(vault: string, file: string, project: string): string {
  const lines = linesFor(shownLines(vault, file), project);
  const leftOut = new Set<ShownLine>(overflowOf(lines));
  return safeText(textOfLines(lines.filter((line) => !leftOut.has(line))), SNAPSHOT_CHARS);
}
