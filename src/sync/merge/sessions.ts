import { exchangesOf, type LineParts, looksLogged, splitSessionLine, splitStory } from "../../vault/session-lines.js";
import { FORGOTTEN } from "../../vault/text-marks.js";
import { mapVersions, mergeAsSets, undisputed, type Versions } from "./three-way.js";

/** The test says whether Memento on this machine wrote the session's line in these very words. */
export type IsOwnLine = (session: string, line: string) => boolean;

interface Line extends LineParts {
  text: string;
}

/** A project's page has a line for each day of a session. */
function linesBySession(body: string): Map<string, Line[]> {
  const lines = new Map<string, Line[]>();
  for (const text of body.split("\n")) {
    const parts = splitSessionLine(text);
    const key = parts && `${parts.day} ${parts.id}`;
    if (key) lines.set(key, [...(lines.get(key) ?? []), { ...parts, text }]);
  }
  return lines;
}

/** Moving or forgetting a note changes the links, so they are merged apart from the words. */
function mergeParts(lines: Versions<Line>): string | undefined {
  const stories = mapVersions(lines, ({ before, story, after }) => ({ before, after, ...splitStory(story) }));
  const rest = undisputed(mapVersions(stories, ({ before, words, after }) => `${before}${words}\n${after}`));
  const links = mergeAsSets(mapVersions(stories, (story) => story.links));
  return rest?.value.replace("\n", () => links.join(""));
}

/** Two machines that carry out the same forgets in another order may leave different words of a line. */
function isCutFrom(base: Line[], { text }: Line): boolean {
  const kept = text.split(FORGOTTEN).map((piece) => piece.replace(/^\W+/, ""));
  return kept.length > 1 && base.some((old) => kept.every((piece) => old.text.includes(piece)));
}

/** A hook gives the request and the last reply, where a model gives a summary. */
const isHooks = ({ story }: Line): boolean => story.includes(" → ");

/**
 * The line on less of the session is outdated. Of two on the same work, it is the one that a forget has cut less, or
 * else one that Memento is known to have written.
 */
function outdatedOf(base: Line[], here: Line, there: Line, isOwn: (line: Line) => boolean): Line | undefined {
  const lead = exchangesOf(here) - exchangesOf(there);
  // Two lines of the person's may open with the same word in backticks, and have no story at all.
  const isRepeated = looksLogged(here) && here.counts === there.counts && here.story === there.story;
  if (lead < 0 || isRepeated) return here;
  // A reported session has no exchanges, and a line for each report.
  if (lead !== 0) return lead > 0 ? there : undefined;
  const cut = [here, there].every(({ text }) => text.includes(FORGOTTEN)) ? [here, there] : [];
  const [longer] = cut.filter((line) => isCutFrom(base, line)).sort((a, b) => b.text.length - a.text.length);
  return longer ?? [there, here].filter(isOwn).sort((a, b) => Number(isHooks(b)) - Number(isHooks(a)))[0];
}

/** The result is undefined if both lines must stay, as when a person has reworded the outdated one. */
function mergeLine(base: Line[], ours: Line, theirs: Line, isOwnLine: IsOwnLine): string | undefined {
  const merged = base.length === 1 && base[0] && mergeParts({ base: base[0], ours, theirs });
  if (merged) return merged;
  const isOwn = ({ id, text }: Line): boolean => isOwnLine(id, text);
  const outdated = outdatedOf(base, ours, theirs, isOwn);
  if (!outdated) return undefined;
  const isReworded = base.some((old) => exchangesOf(old) === exchangesOf(outdated));
  if (isReworded && !isOwn(outdated) && !isCutFrom(base, outdated)) return undefined;
  return (outdated === ours ? theirs : ours).text;
}

/** Where both sides wrote or changed one session's line, both get the merged line, so that the log does not end with two. */
export function withSessionsMerged(bodies: Versions<string>, isOwnLine: IsOwnLine): Versions<string> {
  const sessions = mapVersions(bodies, linesBySession);
  const replacements = new Map<string, string>();
  for (const key of sessions.ours.keys()) {
    const { base, ours, theirs } = mapVersions(sessions, (lines) => lines.get(key) ?? []);
    const newest = (side: Line[], others: Line[]): Line | undefined =>
      side.findLast(({ text }) => others.every((other) => other.text !== text));
    const [here, there] = [newest(ours, [...base, ...theirs]), newest(theirs, [...base, ...ours])];
    const merged = here && there && mergeLine(base, here, there, isOwnLine);
    if (merged) replacements.set(here.text, merged).set(there.text, merged);
  }
  const replace = (body: string): string => body.replace(/^.+/gm, (line) => replacements.get(line) ?? line);
  return { ...mapVersions(bodies, replace), base: bodies.base };
}
