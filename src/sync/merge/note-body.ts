import { LIST_ITEM } from "./log-body.js";
import type { Choose } from "./properties.js";
import { mergeSections } from "./sections.js";
import { commonItems, mapVersions, mergeAsSets, mergeSequences, type Versions } from "./three-way.js";

const LINK_ITEM = /^[-*+] \[\[[^\]]+\]\]\s*$/;
const QUOTED = /^(?:>|(?:Confirmed|Amended) on |New detail: )/;

/** Of two additions at one place, theirs comes before ours, unless one contains the other. */
export function bothAdded({ ours, theirs }: Versions<string[]>): string[] {
  const shared = commonItems(ours, theirs).length;
  if (shared === ours.length) return theirs;
  return shared === theirs.length ? ours : [...theirs, ...ours];
}

function mergeProse(lines: Versions<string[]>, choose: Choose): string[] {
  return mergeSequences(lines, (stretch) => {
    const all = [...stretch.base, ...stretch.ours, ...stretch.theirs];
    if (all.every((line) => LINK_ITEM.test(line))) return mergeAsSets(stretch);
    if (stretch.base.length > 0) return choose(stretch);
    if (all.every((line) => LIST_ITEM.test(line))) return mergeAsSets(stretch);
    const added = bothAdded(stretch);
    const areParagraphs = lines.base.length === 0 && added.length === all.length;
    return areParagraphs ? added.toSpliced(stretch.theirs.length, 0, "") : added;
  });
}

/** Evidence is merged by paragraphs, so that a quote stays whole. */
function mergeEvidence(lines: Versions<string[]>, choose: Choose): string[] {
  const paragraphs = mapVersions(lines, (side) => side.join("\n").split("\n\n").filter(Boolean));
  const merged = mergeSequences(paragraphs, (stretch) => {
    if (stretch.base.length === 0) return bothAdded(stretch);
    return stretch.base.every((paragraph) => QUOTED.test(paragraph)) ? mergeAsSets(stretch) : choose(stretch);
  });
  return merged.length > 0 ? merged.join("\n\n").split("\n") : [];
}

function withLinksOnce(lines: string[]): string[] {
  return lines.filter((line, at) => !LINK_ITEM.test(line) || lines.indexOf(line) === at);
}

function mergeBySections(bodies: Versions<string>, choose: Choose): string {
  return mergeSections(bodies, (lines, heading) => {
    if (heading === "## Evidence") return mergeEvidence(lines, choose);
    return heading === "## Related" ? withLinksOnce(mergeProse(lines, choose)) : mergeProse(lines, choose);
  });
}

const headingsOf = (body: string): string[] => body.match(/^#{1,6} (?!Evidence$|Related$).*/gm) ?? [];

/** Additions never conflict. `choose` is asked only where both sides changed the same lines. */
export function mergeNoteBody(bodies: Versions<string>, choose: Choose): string {
  const { base, ours, theirs } = mapVersions(bodies, headingsOf);
  // Section by section, a reworded heading would look like one section removed and another added.
  if (base.every((heading) => ours.includes(heading) && theirs.includes(heading)))
    return mergeBySections(bodies, choose);
  return mergeProse(
    mapVersions(bodies, (body) => body.split("\n")),
    choose,
  ).join("\n");
}
