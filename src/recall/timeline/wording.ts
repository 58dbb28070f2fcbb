import { WEEKDAYS } from "../../core/time.js";
import { isTrunk } from "../../vault/branch-names.js";
import type { TimelineEntry } from "./timeline.js";

export const dayHeading = (day: string): string => `${WEEKDAYS[new Date(`${day}T12:00`).getDay()] ?? ""} ${day}`.trim();

export const placeOf = ({ project, branch }: TimelineEntry): string =>
  `${project ?? "No project"}${branch && !isTrunk(branch) ? ` (${branch})` : ""}`;

export function grouped<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups];
}

function entryLines({ summary, notes }: TimelineEntry): string[] {
  const titles = notes.map(({ title, doubtful }) => `Noted: ${title}${doubtful ? " (doubtful now)" : ""}`);
  return summary ? [`- ${summary}`, ...titles.map((title) => `  - ${title}`)] : titles.map((title) => `- ${title}`);
}

/** The lines read as plain text and as Markdown, and hold no ids. */
export function timelineLines(entries: TimelineEntry[], heading: (text: string) => string = String): string[] {
  const section = (title: string, items: TimelineEntry[], linesOf: (entry: TimelineEntry) => string[]): string[] => {
    const places = grouped(
      items.filter((entry) => linesOf(entry).length > 0),
      placeOf,
    );
    // The branches of a project stay together.
    const lines = grouped(places, ([, [first]]) => first?.project ?? "")
      .flatMap(([, branches]) => branches)
      .flatMap(([place, own]) => [`- ${place}`, ...own.flatMap(linesOf).map((line) => `  ${line}`)]);
    return lines.length > 0 ? ["", heading(title), ...lines] : [];
  };
  return [
    ...grouped(entries, ({ day }) => day).flatMap(([day, own]) => section(dayHeading(day), own, entryLines)),
    ...section("Still open", entries, ({ open }) => open.map((item) => `- ${item}`)),
  ].slice(1);
}
