import { findSection, lineEndOf } from "./sections.js";

/*
 * These edits bring the files of an earlier template up to date. Each changes only lines that are still as they were
 * given, and gives the same result on every machine, so two machines that upgrade at once do not conflict.
 */

const inVault = (folder: string): string => `("/" + file.path).startsWith(formula.root + "/${folder}")`;

/** Obsidian's paths start at the top of its own vault, which may lie around this one, and not on every machine. */
const FORMULAS = `formulas:
  viewer: '("/" + this.file.path).replace("/Home.md", "/views/")'
  root: 'if(formula.viewer.contains("/views/"), formula.viewer.split("/views/")[0], "")'
  state: 'if(note["superseded-by"], "Superseded: ", if(doubtful, "Doubtful: ", if(note["conflicts-with"], "Conflicting: ", if(note["not-on"] && !note["merged-into"], "Not on " + note["not-on"] + ": ", ""))))'
  link: file.asLink(formula.state + if(title, title, file.name))`;

const OLD_FORMULAS = /^formulas:\r?\n {2}link: file\.asLink\(if\(title, title, file\.name\)\)(?=\r?$)(?!\s*\n {3})/m;
const NEW_NAMES = /^\s+["']?(?:viewer|root|state)["']?\s*:/m;
/** A filter can be split in two only where it is a whole item of the `and` list that holds for every view. */
const FOLDER_FILTER =
  /^(filters:\r?\n {2}and:\r?\n(?: {4}.*\r?\n)*?) {4}- (file\.inFolder\("notes"\)|'!file\.inFolder\("archive"\)')(?=\r?$)(?!\s*\n {5})/m;

/** A Base stays as it is if the person's edits could make it invalid, or change what it selects, after the upgrade. */
export function upgradeView(text: string): string {
  const [whole, above, filter] = FOLDER_FILTER.exec(text) ?? [];
  if (!whole || !OLD_FORMULAS.test(text) || NEW_NAMES.test(text)) return text;
  const isOfNotes = filter?.includes("notes");
  if (isOfNotes && text.includes("superseded-by")) return text;
  const filters = isOfNotes
    ? [inVault("notes/"), '!file.hasProperty("superseded-by")']
    : [inVault(""), `!${inVault("archive/")}`];
  const lineEnd = lineEndOf(text);
  return text
    .replace(whole, () => above + filters.map((one) => `    - '${one}'`).join(lineEnd))
    .replace(OLD_FORMULAS, FORMULAS.replaceAll("\n", lineEnd));
}

export const OVERVIEWS = {
  "projects.base": "Projects",
  "days.base": "Last days",
  "open-work.base": "Open work",
  "rules.base": "Standing rules",
};

/** An overview goes below the person's own heading of its name, if there is one. */
function underOwnHeading(text: string, [name, title]: [string, string]): string {
  const at = text.includes(`views/${name}`) ? undefined : findSection(text, title)?.start;
  if (at === undefined) return text;
  const gap = lineEndOf(text).repeat(2);
  const below = text.slice(at).replace(/^(?:\r?\n)+/, "");
  return `${text.slice(0, at)}${gap}![[views/${name}]]${below ? gap + below : lineEndOf(text)}`;
}

/** The other overviews go before the recent notes, or else at the end. */
export function upgradeHome(home: string): string {
  const text = Object.entries(OVERVIEWS).reduce(underOwnHeading, home);
  const lineEnd = lineEndOf(text);
  const added = Object.entries(OVERVIEWS)
    .filter(([name]) => !text.includes(`views/${name}`))
    .map(([name, title]) => `## ${title}\n\n![[views/${name}]]\n`.replaceAll("\n", lineEnd))
    .join(lineEnd);
  // In a vault around this one, the bare names could lead to the person's own notes.
  const linked = text.replace(
    "[[identity]], how to work in [[instructions]], and what always holds in [[memory]].",
    "[[core/identity|identity]], how to work in [[core/instructions|instructions]], and what always holds in [[./memory|memory]].",
  );
  if (!added) return linked;
  const recent = findSection(linked, "Recent notes");
  const at = recent ? linked.lastIndexOf("\n#", recent.start - 1) + 1 : 0;
  return at > 0
    ? linked.slice(0, at) + added + lineEnd + linked.slice(at)
    : linked + lineEnd.repeat(linked.endsWith("\n") ? 1 : 2) + added;
}
