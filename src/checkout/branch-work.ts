import { fingerprint } from "../core/fingerprint.js";
import { redact } from "../core/redact/redact.js";
import { DAY_MS } from "../core/time.js";
import { isTrunk } from "../vault/branch-names.js";
import type { UnmergedWork } from "../vault/unmerged.js";
import { changesTo, isLater, type Since } from "./changes.js";
import type { Checkout, View } from "./checkout.js";
import { type Fact, holdsIn } from "./facts.js";
import { definitionOf, MAX_DEFINITION_LINES, wordOf } from "./identifiers.js";
import type { Files } from "./tree.js";

const SAMPLE_LINES = 8;
const HASH_CHARS = 6;
/** A review may have changed some of the lines before they were merged. */
const LANDED_SHARE = 0.5;
const RULE = /^(?:always|never|do not|don['’]t|prefer|avoid)\b/i;

/** A claim is tied to a branch by any change to its code, only by code that the trunk lacks altogether, or not at all. */
export type Reach = "changed code" | "new code" | "none";

/** What the person said holds on every branch, unless it is about code of that branch's own. */
export function reachOf(claim: { title: string; always?: boolean; statedBy?: unknown; isStated: boolean }): Reach {
  const { title, always, statedBy, isStated } = claim;
  if (always || (!isStated && statedBy !== "agent" && RULE.test(title))) return "none";
  return statedBy === "user" && !isStated ? "new code" : "changed code";
}

/** Spacing, quotes and commas are left out, since a formatter may change them on the way to the trunk. */
const wordsOf = (line: string): string => line.replace(/[\s"'`,;]/g, "");
const hashOf = (line: string): string => fingerprint(wordsOf(line)).slice(0, HASH_CHARS);
const linesIn = (text = ""): string[] => text.split("\n").filter((line) => /\w/.test(line));

function linesOnlyIn(one: string | undefined, other: string | undefined): string[] {
  const known = new Set(linesIn(other).map(wordsOf));
  return linesIn(one).filter((line) => !known.has(wordsOf(line)));
}

/** The result is a test of whether some state of the files at `paths` has the work that `lines` are a sample of. */
export const hasWork =
  (lines: string[], paths: string[]) =>
  (files: Files): boolean => {
    if (lines.length === 0) return false;
    const hashes = new Set(paths.flatMap((path) => linesIn(files.read(path)).map(hashOf)));
    const found = lines.filter((line) => hashes.has(line.replace(/^-/, "")) !== line.startsWith("-"));
    return found.length >= lines.length * LANDED_SHARE;
  };

/** The result is true if the test passes now, or did after some later change to `paths`. */
export function everSince(view: View, paths: string[], since: Since, test: (files: Files) => boolean): boolean {
  if (test(view.tree)) return true;
  for (const file of paths)
    for (const change of changesTo(view, { kind: "file", file }, since.id ? 0 : since.time))
      if (test(change.after) && isLater(view, change, since)) return true;
  return false;
}

/** A note that names something in a file is about that thing, and not about whatever else the branch did there. */
function changedLines(facts: Fact[], file: string, base: Files, own: Files): { added: string[]; removed: string[] } {
  const [before, after] = [base.read(file), own.read(file)];
  const parts = facts.filter((fact) => fact.kind !== "file" && fact.file === file) as (Fact & { name: string })[];
  const scopeIn = (text = ""): string[] | undefined => {
    const scopes = parts.map(({ kind, name }) => {
      const definition = kind === "name" ? definitionOf(file, text, name) : undefined;
      if (definition && definition.split("\n").length >= MAX_DEFINITION_LINES) return undefined;
      return [...linesIn(definition), ...linesIn(text).filter((line) => !definition && line.includes(wordOf(name)))];
    });
    return parts.length === 0 || scopes.includes(undefined) ? undefined : scopes.flatMap((lines) => lines ?? []);
  };
  const within = (lines: string[], scope?: string[]): string[] => {
    // A definition comes without its comments and quoted text, so a line is known by how it begins.
    const start = (line: string): string => wordsOf(line.split(/["'`]|\/\/|#/, 1)[0] || line);
    const starts = scope && new Set(scope.map(start));
    return lines.filter((line) => !starts || starts.has(start(line)));
  };
  return {
    added: within(linesOnlyIn(after, before), scopeIn(after)),
    removed: within(linesOnlyIn(before, after), scopeIn(before)),
  };
}

/** The longest lines are the least likely to turn up by chance. A hash of a line with a secret could betray it. */
const sampleOf = (lines: string[]): string[] =>
  lines
    .toSorted((a, b) => wordsOf(b).length - wordsOf(a).length)
    .slice(0, 2 * SAMPLE_LINES)
    .filter((line) => redact(line) === line)
    .slice(0, SAMPLE_LINES)
    .map(hashOf);

/**
 * A note made on `branch` at `time` rests on `facts`. The result is the part of them that is the branch's own work,
 * committed or not, and undefined if the trunk has it all.
 */
export function unmergedWork(
  checkout: Checkout,
  branch: string,
  facts: Fact[],
  reach: Reach,
  time: number,
): UnmergedWork | undefined {
  if (reach === "none" || facts.length === 0 || isTrunk(branch)) return undefined;
  const trunk = checkout.trunkName();
  if (!trunk || trunk === branch || !checkout.hasBranch(branch)) return undefined;
  const [own, trunks] = [checkout.viewOf(branch), checkout.copiesOf(trunk)];
  if (!own.history) return undefined;
  const { commits, tip } = own.history;
  const forks = trunks.flatMap(({ history }) => (history && commits.commonAncestor(tip, history.tip)) ?? []);
  const fork = forks.find((one) => forks.every((other) => commits.contains(one, other))) ?? forks[0];
  // A shallow clone may not show where the branch began. Then only what the trunk lacks altogether is the branch's.
  const base = fork ? commits.filesAt(fork) : trunks[0]?.tree;
  if (!base) return undefined;

  const news = facts.filter((fact) => holdsIn(own.tree, fact) && !holdsIn(base, fact));
  const paths = [...new Set(facts.map(({ file }) => file))];
  // What the branch did to a file long after the note was written is not what the note is about.
  const wasChangedByThen = (file: string): boolean =>
    Date.now() < time + DAY_MS ||
    [...changesTo(own, { kind: "file", file })].some(
      ({ commit }) => commit && fork && commit.time < time + DAY_MS && !commits.contains(fork, commit.id),
    );
  const isNew = (file: string): boolean => news.some((fact) => fact.file === file);
  const changes = paths.flatMap((file) => {
    if (!isNew(file) && (reach === "new code" || !fork)) return [];
    const { added, removed } = changedLines(facts, file, base, own.tree);
    return added.length + removed.length > 0 && (isNew(file) || wasChangedByThen(file)) ? { added, removed } : [];
  });
  if (news.length + changes.length === 0) return undefined;

  const added = sampleOf(changes.flatMap((change) => change.added));
  const lines =
    added.length > 0 ? added : sampleOf(changes.flatMap(({ removed }) => removed)).map((hash) => `-${hash}`);
  const hasIt = (files: Files): boolean =>
    news.every((fact) => holdsIn(files, fact)) && (news.length > 0 || hasWork(lines, paths)(files));
  return trunks.some((view) => everSince(view, paths, { id: fork, time }, hasIt))
    ? undefined
    : { trunk, lines: [...new Set(lines)] };
}
