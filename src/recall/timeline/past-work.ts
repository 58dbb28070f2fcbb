import type { Context } from "../../config/context.js";
import { cut, plural } from "../../core/text.js";
import { localDay, startOfDay } from "../../core/time.js";
import type { IndexedVault } from "../../search/indexed-vaults.js";
import type { Answer } from "../answer.js";
import { escapeTags, frame } from "../frame.js";
import type { PromptRequest } from "../notes-for-prompt.js";
import type { Days } from "./logged-sessions.js";
import { type PastWorkQuestion, pastWorkQuestion } from "./question.js";
import { projectKey, readTimeline, type TimelineEntry } from "./timeline.js";
import { dayHeading, grouped } from "./wording.js";

/** A stand-up, or a period in which nothing was done, reaches back this far for the last day of work. */
const LOOK_BACK_DAYS = 14;
/** With less than this, a summary would say nothing. */
const LEAST_SUMMARY_CHARS = 70;
const OPEN_CHARS = 150;

const storyOf = ({ summary, notes }: TimelineEntry): string =>
  escapeTags(summary || notes.map(({ title }) => title).join("; "));

/** A line that no model has summarised reads "request → outcome", and a long request must not crowd out the outcome. */
function shortened(story: string, chars: number): string {
  const [request = "", ...outcome] = story.split(" → ");
  if (story.length <= chars || outcome.length === 0) return cut(story, chars);
  return cut([cut(request, Math.ceil(chars / 2)), ...outcome].join(" → "), chars);
}

function sessionLines(entries: TimelineEntry[], chars: number): string[] {
  return grouped(
    entries,
    ({ day, project }) => `${dayHeading(day).replace(/(?<=^...)\S*/, "")} ${cut(project ?? "", 40)}`,
  ).map(
    ([where, own]) =>
      escapeTags(`- ${where.trim()}: `) + own.map((entry) => shortened(storyOf(entry), chars)).join(" | "),
  );
}

/** Every group has one entry before any has a second. The order is otherwise kept. */
function inTurns(entries: TimelineEntry[], keyOf: (entry: TimelineEntry) => string): TimelineEntry[] {
  const turns = new Map(grouped(entries, keyOf).flatMap(([, own]) => own.map((entry, turn) => [entry, turn])));
  return entries.toSorted((a, b) => (turns.get(a) ?? 0) - (turns.get(b) ?? 0));
}

/** The days take turns, and within a day its projects. Sessions that left notes come first, and those after `last` last. */
function byImportance(entries: TimelineEntry[], last: string): TimelineEntry[] {
  const byNotes = entries.toReversed().sort((a, b) => b.notes.length - a.notes.length);
  const byProject = inTurns(
    inTurns(byNotes, ({ project }) => project ?? ""),
    ({ day, project }) => `${day} ${project}`,
  );
  return inTurns(byProject, ({ day }) => day).sort((a, b) => Number(a.day > last) - Number(b.day > last));
}

/** As many sessions as fit are given, each as fully as then fits, and the text says what it lacks. */
function fit(heading: string, entries: TimelineEntry[], days: Days, budget: number): string {
  const told = entries.filter(storyOf);
  const open = entries.toReversed().flatMap((entry) => entry.open);
  const text = (chosen: TimelineEntry[], chars: number): string => {
    const left = told.length - chosen.length;
    const more = left > 0 ? `${plural(left, "more session")}, with notes` : "Notes and details";
    const lines = [
      heading,
      ...sessionLines(
        told.filter((entry) => chosen.includes(entry)),
        chars,
      ),
      ...(open.length > 0 ? [`Still open: ${cut(escapeTags(open.join("; ")), OPEN_CHARS)}`] : []),
      `${more}: \`memento timeline --since ${entries[0]?.day}\`, or memento_timeline.`,
    ];
    return frame(undefined, lines.join("\n"));
  };
  const ranked = byImportance(told, days.last);
  let count = 0;
  while (count < ranked.length && text(ranked.slice(0, count + 1), LEAST_SUMMARY_CHARS).length <= budget) count++;
  const chosen = ranked.slice(0, count);
  let chars = LEAST_SUMMARY_CHARS;
  while (chars < budget && text(chosen, chars + 10).length <= budget) chars += 10;
  return text(chosen, chars);
}

function answerFrom(
  all: TimelineEntry[],
  { days, isOpenEnded }: PastWorkQuestion,
  today: string,
  budget: number,
): string {
  const { first, last } = days ?? { first: today, last: today };
  const lastWorked = all.findLast(({ day }) => day < first)?.day ?? first;
  const start = days ? first : lastWorked;
  const within = all.filter(({ day }) => day >= start && (isOpenEnded || day <= last));
  const period = start === last ? start : `${start} to ${last}`;
  const heading = isOpenEnded ? `Sessions of ${period}, and since:` : `Sessions of ${period}:`;
  if (within.length > 0) return fit(heading, within, { first, last }, budget);
  const earlier = all.filter(({ day }) => day === lastWorked);
  return earlier.length > 0
    ? fit(`No session is logged for ${period}. The last ones before:`, earlier, { first, last }, budget)
    : "";
}

/** The result is undefined if the prompt asks no such question or the vault has no answer, so that notes may speak. */
export function answerPastWork(
  context: Context,
  indexedVaults: IndexedVault[],
  { prompt, place, now }: Pick<PromptRequest, "prompt" | "place" | "now">,
  budget: number,
): Answer<never> | undefined {
  const question = pastWorkQuestion(prompt, now);
  const own = indexedVaults.find(({ isExtra }) => !isExtra);
  if (!question || !own) return undefined;
  const today = localDay(now);
  const first = localDay(startOfDay(Date.parse(`${question.days?.first ?? today}T12:00`), -LOOK_BACK_DAYS));
  const query = { first, last: today, project: question.project, forModel: true };
  const here = [place.name, ...(place.inner ?? [])].map(projectKey);
  const isOnlyHere = question.isAboutHere && place.isProject && !place.holdsAll;
  const entries = readTimeline(context, own.database, query).filter(
    ({ project }) => !isOnlyHere || here.includes(projectKey(project)),
  );
  const text = answerFrom(entries, question, today, budget);
  return text ? { text, reason: "timeline", considered: [] } : undefined;
}
