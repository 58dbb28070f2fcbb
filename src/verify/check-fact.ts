import { posix } from "node:path";
import { type Change, endOf, isLater, type Since } from "../checkout/changes.js";
import type { View } from "../checkout/checkout.js";
import type { CheckoutState } from "../checkout/checkout-state.js";
import { declaredIn, majorsIn, majorText, manifestsAmong } from "../checkout/dependencies.js";
import { type Fact, holdsIn, pathsOf } from "../checkout/facts.js";
import { manifestKindOf } from "../checkout/manifests.js";
import { isInside } from "../core/files.js";
import { pathAfter, untrackedPathNow } from "./moved-file.js";
import { fileOfMovedName, fileOfUntrackedName } from "./moved-name.js";

const MAX_MOVES = 30;

export interface Verdict {
  /** Absence alone is `unknown`: this clone may be behind, or shallow, or without the note's branch. */
  state: "holds" | "ended" | "unknown";
  /** This is the fact in the file that it was followed to. */
  fact: Fact;
  /** The verdict depends on changes that no other machine can see. */
  isUncommitted: boolean;
  /** This change ended the fact, if git shows one. */
  end?: Change;
}

/** Work that was seen on disk may since have been stashed, or committed to a branch of its own. */
function livesElsewhere({ history }: View, fact: Fact): boolean {
  if (!history) return false;
  const { commits, tip } = history;
  return commits.changingElsewhere(tip, pathsOf(fact)).some(({ id }) => holdsIn(commits.filesAt(id), fact));
}

function isUnreadable({ tree }: View, { kind, file }: Fact): boolean {
  if (kind === "file" || !tree.has(file)) return false;
  return (kind === "name" ? tree.read(file) : declaredIn(tree, file)) === undefined;
}

/** A manifest took over a dependency if it gained it, or if it lies above and serves the whole workspace. */
function manifestOfMoved({ tree }: View, manifest: string, name: string, end?: Change): string | undefined {
  const ecosystem = manifestKindOf(manifest)?.ecosystem;
  const isAbove = (other: string): boolean => !other.includes("/") || isInside(posix.dirname(other), manifest);
  return manifestsAmong(tree.paths()).find(
    (other) =>
      other !== manifest &&
      manifestKindOf(other)?.ecosystem === ecosystem &&
      majorsIn(tree, other, name) &&
      (isAbove(other) || (end && majorsIn(end.after, other, name) && !majorsIn(end.before, other, name))),
  );
}

/** The search goes on in this file after the change `end` or, without one, after a change that git never saw. */
function nextFile(view: View, fact: Fact, since: Since, memory: CheckoutState, end?: Change): string | undefined {
  const { file } = fact;
  const after = end?.after ?? view.tree;
  const renamed = after.has(file)
    ? undefined
    : end
      ? pathAfter(view, file, end, since)
      : untrackedPathNow(view, file, memory);
  if (fact.kind === "file" || (renamed && holdsIn(after, { ...fact, file: renamed }))) return renamed;
  if (fact.kind === "name") {
    const moved = end ? fileOfMovedName(view, file, fact.name, end, since) : fileOfUntrackedName(view, file, fact.name);
    return moved ?? renamed;
  }
  const isDeclared = majorsIn(view.tree, renamed ?? file, fact.name) !== undefined;
  return (isDeclared ? undefined : manifestOfMoved(view, file, fact.name, end)) ?? renamed;
}

/** A fact is followed through renames and moves, to where it holds or to the change that ended it. */
export function checkFact(view: View, recorded: Fact, since: Since, memory: CheckoutState): Verdict {
  let [fact, isUncommitted] = [recorded, false];
  const visited = new Set<string>();
  while (visited.size < MAX_MOVES && !isUnreadable(view, fact)) {
    if (holdsIn(view.tree, fact)) return { state: "holds", fact, isUncommitted };
    const last = endOf(view, fact);
    const end = last && (fact !== recorded || isLater(view, last, since)) ? last : undefined;
    if (!end && fact !== recorded) return { state: "ended", fact, isUncommitted };
    if (!end && (!memory.hasSeen(view, fact) || livesElsewhere(view, fact))) break;
    visited.add(fact.file);
    isUncommitted ||= !end?.commit;
    const file = nextFile(view, fact, since, memory, end);
    if (!file || visited.has(file)) return { state: "ended", fact, isUncommitted, end };
    fact = { ...fact, file };
  }
  return { state: "unknown", fact, isUncommitted };
}

/** The wording is stored, also where a person dismissed it, so it must not change. `subjectOf` reads it. */
export function reasonFor({ tree }: View, fact: Fact): string {
  if (fact.kind === "file") return `${fact.file} is gone`;
  if (fact.kind === "name") return `\`${fact.name}\` is no longer in ${fact.file}`;
  const majors = majorsIn(tree, fact.file, fact.name);
  if (!majors) return `${fact.name} is no longer in ${fact.file}`;
  const now = majors.lowest > 0 || majors.highest === 0 ? majorText(majors.lowest) : "an earlier version";
  return `${fact.name} went from ${fact.major} to ${now} in ${fact.file}`;
}

/** The subject is the file, name or dependency that a reason is about. */
export const subjectOf = (reason: string): string =>
  /^`?(.+?)`? (?:is gone$|is no longer in |went from )/.exec(reason)?.[1] ?? reason;
