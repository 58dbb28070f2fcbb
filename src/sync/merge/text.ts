import { findFrontmatter } from "../../vault/frontmatter-block.js";
import { arrangePage, isArranged } from "../../vault/project-page/arrange.js";
import { lineEndOf } from "../../vault/sections.js";
import { isOurLine, readSnapshot, SNAPSHOT_PATH, withoutLines } from "../../vault/snapshot-facts.js";
import { isLog, isMarkdown, isProjectIndex } from "../file-kinds.js";
import { mergeAmended } from "./amendments.js";
import { mergeLogBody } from "./log-body.js";
import { mergeNoteBody } from "./note-body.js";
import { type Choose, mergeProperties } from "./properties.js";
import type { IsOwnLine } from "./sessions.js";
import { mapVersions, mergeAsSets, mergeSequences, undisputed, type Versions } from "./three-way.js";

export interface MergedText {
  text: string;
  /** Where both sides changed the same lines, `text` has ours and this has theirs. Otherwise the two are alike. */
  other?: string;
}

function mergeMarkdown(texts: Versions<string>, mergeBody: typeof mergeNoteBody, choose: Choose): string {
  const parts = mapVersions(texts, (text) => {
    const block = findFrontmatter(text);
    return { source: block?.source ?? "", body: text.slice(block?.bodyStart ?? 0) };
  });
  const source = mergeProperties(
    mapVersions(parts, (part) => part.source),
    choose,
  );
  const bodies = mapVersions(parts, (part) => part.body);
  return (source && `---\n${source}---\n`) + (undisputed(bodies)?.value ?? mergeBody(bodies, choose));
}

/** A fact that was said on both machines has two lines, which differ in their marks alone. The later one stays. */
function withFactsOnce(snapshot: string): string {
  const facts = readSnapshot(snapshot)
    .filter(isOurLine)
    .sort((a, b) => b.time - a.time);
  return withoutLines(
    snapshot,
    facts.filter((fact) => facts.find(({ text, project }) => text === fact.text && project === fact.project) !== fact),
  );
}

/** Arranging a page of 0.2.0 moves the person's words. Unless all versions have that move, it passes for an edit. */
function inOneLayout(pages: Versions<string>): Versions<string> {
  if (!isArranged(pages.ours) && !isArranged(pages.theirs)) return pages;
  return mapVersions(pages, (page) => (page === "" || isArranged(page) ? page : arrangePage(page)));
}

function mergeWith(path: string, texts: Versions<string>, choose: Choose, isOwnLine: IsOwnLine): string {
  const mergeLog = (bodies: Versions<string>): string => mergeLogBody(bodies, isOwnLine);
  // The two machines' paths to one project differ, and one of them is enough.
  const chooseInLog: Choose = (versions) =>
    /^checkout:/.test(String(versions.ours)) ? versions.theirs : choose(versions);
  if (path === SNAPSHOT_PATH) return withFactsOnce(mergeMarkdown(texts, mergeLog, choose));
  if (isLog(path)) return mergeMarkdown(isProjectIndex(path) ? inOneLayout(texts) : texts, mergeLog, chooseInLog);
  if (isMarkdown(path)) return mergeAmended(texts, (aligned) => mergeMarkdown(aligned, mergeNoteBody, choose));
  const lines = mapVersions(texts, (text) => text.split("\n"));
  return mergeSequences(lines, path === ".gitignore" ? mergeAsSets : choose).join("\n");
}

/** Both sides have changed this file. */
export function mergeText(path: string, versions: Versions<string>, isOwnLine: IsOwnLine = () => false): MergedText {
  const lineEnd = undisputed(mapVersions(versions, lineEndOf))?.value ?? "\n";
  const texts = mapVersions(versions, (text) => text.replaceAll("\r\n", "\n").replace(/(?<=[^\n])$/, "\n"));
  const merge = (choose: Choose): string => mergeWith(path, texts, choose, isOwnLine).replaceAll("\n", lineEnd);
  const [text, other] = [merge(({ ours }) => ours), merge(({ theirs }) => theirs)];
  return text === other ? { text } : { text, other };
}
