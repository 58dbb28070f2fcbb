import { cut } from "../core/text.js";
import { isTrunk } from "../vault/branch-names.js";
import { asInlineText } from "../vault/plain-text.js";
import { projectIndexPath } from "../vault/project.js";
import { parseStory } from "../vault/session-lines.js";
import { bodyOf, fileText, safeText } from "./briefing-text.js";
import type { Place } from "./place.js";

const SESSIONS = 3;
const LINE_CHARS = 220;
const COUNTS = / \((?:saved|\d+ exchanges?[^()]*)\)$/;
/** Only a daily log names a session's branch, and each one costs a read. */
const DAYS_SEARCHED = 10;

interface SessionLine {
  project: string;
  day: string;
  line: string;
}

const newestFirst = (a: SessionLine, b: SessionLine): number => Number(a.day < b.day) - Number(a.day > b.day);

/** Ticket sections put an index's lines out of order. Within a day, the later line is the later session. */
function sessionsOf(vault: string, project: string): SessionLine[] {
  const lines = bodyOf(vault, projectIndexPath(project)).match(/^- \d{4}-\d\d-\d\d `[^`\n]*` .*/gm) ?? [];
  return lines.map((line) => ({ project, day: line.slice(2, 12), line })).reverse();
}

function onBranch(vault: string, sessions: SessionLine[], branch: string): SessionLine[] {
  const days = [...new Set(sessions.map(({ day }) => day))].slice(0, DAYS_SEARCHED);
  const mark = `]] (${asInlineText(branch)}) — `;
  const idOf = (line: string): string | undefined => line.split("`", 2)[1];
  const logged = days.flatMap((day) => fileText(vault, `fleeting/${day}.md`).split("\n"));
  const ids = new Set(logged.filter((line) => line.includes(mark)).map(idOf));
  return ids.size > 0 ? sessions.filter(({ line }) => ids.has(idOf(line))) : [];
}

/**
 * The result has the newest sessions on this branch, and then enough others to make three. A session is logged in the
 * project that it worked on, which may lie inside the one that it began in.
 */
export function lastSessions(
  vault: string,
  { name, inner = [], branch = "" }: Place,
  isWithheld: (path: string) => unknown,
): { own: string; others: string } {
  const all = [name, ...inner]
    .filter((project) => !isWithheld(projectIndexPath(project)))
    .flatMap((project) => sessionsOf(vault, project))
    .sort(newestFirst);
  const own = isTrunk(branch) ? [] : onBranch(vault, all, branch).slice(0, SESSIONS);
  const others = all.filter((session) => !own.includes(session)).slice(0, SESSIONS - own.length);
  const text = ({ project, line }: SessionLine): string => {
    const where = project === name ? "" : ` in ${cut(project, 40)}`;
    const { summary } = parseStory(line.replace(/ `[^`]*`/, () => where));
    // The counts help to judge a hook's "asked → ended", and add nothing to a model's summary.
    return safeText(summary.includes(" → ") ? summary : summary.replace(COUNTS, ""), LINE_CHARS);
  };
  return { own: own.map(text).join("\n"), others: others.map(text).join("\n") };
}
