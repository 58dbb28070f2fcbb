import { linkTarget } from "../vault/links.js";
import { splitSessionLine, splitStory } from "../vault/session-lines.js";
import { FORGOTTEN } from "../vault/text-marks.js";
import type { Forgotten } from "../vault/tombstones.js";

/** The story is a summary, or what was asked and how it ended. The links that follow it are not part of it. */
export const storyOf = (line: string): string[] => splitStory(splitSessionLine(line)?.story ?? "").words.split(" → ");

/** A link to a forgotten note leaves a session's line without a trace. */
export const withoutNoteLinks = (line: string, isDead: (target: string) => boolean): string =>
  line.replace(/ · (\[\[[^[\]]+\]\])/g, (whole, link: string) => (isDead(linkTarget(link)) ? "" : whole));

/** A link whose label is a forgotten title shows its note's name instead. */
export const withLabelsCensored = (line: string, forgotten: Forgotten): string =>
  line.replace(/\[\[([^[\]|]+)\|([^[\]]+)\]\]/g, (whole, name: string, label: string) =>
    forgotten.censor(label, 0) === label ? whole : `[[${name}]]`,
  );

/** A fork's story may be that of the forgotten session, so it goes whole. Any other loses its forgotten sentences. */
export function withStoryCensored(line: string, forgotten: Forgotten, isFork: boolean): string {
  const { before, story = "", after } = splitSessionLine(line) ?? {};
  const { words, links } = splitStory(story);
  if (!words) return line;
  const parts = isFork ? [FORGOTTEN] : words.split(" → ").map((part) => forgotten.censor(part, 0));
  return `${before}${parts.join(" → ")}${links.join("")}${after}`;
}
