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

export function upgradeView(text: string): string {
  const oldFormulas = /^formulas:\r?\n {2}link: file\.asLink\(if\(title, title, file\.name\)\)(?=\r?$)/m;
  if (!oldFormulas.test(text)) return text;
  const lines = (indent: string, filters: string[]): string =>
    filters.map((filter) => `${indent}- '${filter}'`).join(lineEndOf(text));
  return text
    .replace(oldFormulas, FORMULAS.replaceAll("\n", lineEndOf(text)))
    .replace(/^( +)- file\.inFolder\("notes"\)(?=\r?$)/m, (_, indent: string) =>
      lines(indent, [inVault("notes/"), '!file.hasProperty("superseded-by")']),
    )
    .replace(/^( +)- '!file\.inFolder\("archive"\)'(?=\r?$)/m, (_, indent: string) =>
      lines(indent, [inVault(""), `!${inVault("archive/")}`]),
    );
}

export const OVERVIEWS = {
  "projects.base": "Projects",
  "days.base": "Last days",
  "open-work.base": "Open work",
  "rules.base": "Standing rules",
};

/** The overviews go before the recent notes, or else at the end. */
export function upgradeHome(text: string): string {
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
