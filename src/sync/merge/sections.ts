import { maskCode } from "../../vault/markdown-code.js";
import { mapVersions, mergeAsSets, mergeSequences, undisputed, type Versions } from "./three-way.js";

const HEADING = /^#{1,6}[ \t]+\S/;

/**
 * The text below each heading is keyed by the heading and its number among identical ones. The opening has the empty
 * key.
 */
function sectionsIn(body: string): Map<string, string> {
  const outsideCode = maskCode(body).split("\n");
  const sections = new Map([["", ""]]);
  let key = "";
  for (const [at, line] of body.split(/(?<=\n)/).entries()) {
    if (HEADING.test(outsideCode[at] ?? "")) {
      let number = 1;
      while (sections.has(line + number)) number++;
      key = line + number;
      sections.set(key, "");
    } else sections.set(key, sections.get(key) + line);
  }
  return sections;
}

/** The blank lines around a section's text are dropped. */
function linesOf(text = ""): string[] {
  const lines = text.split("\n");
  return lines.slice(lines.findIndex(Boolean), lines.findLastIndex(Boolean) + 1);
}

/**
 * The bodies must end in a line break. They are merged section by section, so that each side's additions stay under
 * their heading.
 */
export function mergeSections(
  bodies: Versions<string>,
  mergeLines: (lines: Versions<string[]>, heading: string) => string[],
): string {
  const versions = mapVersions(bodies, sectionsIn);
  const keys = mapVersions(versions, (sections) => [...sections.keys()]);
  const order = [...new Set(mergeSequences(keys, mergeAsSets))];
  const kept = new Set(order);
  // A section that one side removed is still asked about: the other may have added to it.
  for (const side of [keys.theirs, keys.ours]) {
    for (const [at, key] of side.entries())
      if (!order.includes(key)) order.splice(order.indexOf(side[at - 1] ?? "") + 1, 0, key);
  }
  const merged = order.flatMap((key) => {
    const heading = key.slice(0, key.indexOf("\n") + 1);
    const texts = mapVersions(versions, (sections) => sections.get(key));
    const agreed = undisputed(texts);
    if (agreed) return agreed.value === undefined ? [] : { key, text: heading + agreed.value };
    const lines = mergeLines(mapVersions(texts, linesOf), heading.trim());
    if (lines.length === 0) return kept.has(key) ? { key, text: heading } : [];
    const gap = /^\n*/.exec([texts.ours, texts.theirs].find((text) => text?.trim()) ?? "")?.[0];
    return { key, text: `${heading}${gap}${lines.join("\n")}\n` };
  });
  const isTight = (key: string, text: string): boolean =>
    [versions.ours, versions.theirs].some((side) => [...side.keys()].at(-1) !== key && side.get(key) === text);
  return merged
    .map(({ key, text }, at) => {
      const below = text.slice(key.indexOf("\n") + 1);
      const needsGap = at < merged.length - 1 && text !== "" && !/(?:^|\n)\n$/.test(text) && !isTight(key, below);
      return needsGap ? `${text}\n` : text;
    })
    .join("");
}
