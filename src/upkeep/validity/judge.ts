import { type Change, endOf } from "../../checkout/changes.js";
import type { View } from "../../checkout/checkout.js";
import { declaredIn, majorsIn, majorText } from "../../checkout/dependencies.js";
import { type Fact, holdsIn, pathsOf } from "../../checkout/facts.js";
import type { CheckoutMemory } from "../../checkout/memory.js";
import { fileOfMovedName, manifestOfMoved, pathAfter, untrackedPathNow } from "./moves.js";

const MAX_MOVES = 30;

export interface Verdict {
  /** Absence alone is `unknown`: this clone may be behind, or shallow, or without the note's branch. */
  state: "holds" | "ended" | "unknown";
  /** The fact, in the file that it was followed to. */
  fact: Fact;
  /** It depends on changes that no other machine can see. */
  isUncommitted: boolean;
}

/** When a note's facts were true: at a commit, or failing that a time. */
export interface Since {
  id?: string;
  time: number;
}

function isLater({ history }: View, { commit }: Change, since: Since): boolean {
  if (!commit || !history) return true;
  const base = since.id && history.commits.find(since.id);
  return base ? !history.commits.contains(base.id, commit.id) : commit.time >= since.time;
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

function nextFile(view: View, fact: Fact, memory: CheckoutMemory, end?: Change): { file?: string; holds?: boolean } {
  const { file } = fact;
  const after = end?.after ?? view.tree;
  const renamed = after.has(file) ? undefined : end ? pathAfter(view, file, end) : untrackedPathNow(view, file, memory);
  if (renamed && (holdsIn(after, { ...fact, file: renamed }) || holdsIn(view.tree, { ...fact, file: renamed })))
    return { file: renamed, holds: true };
  const moved =
    fact.kind === "name"
      ? fileOfMovedName(view, file, fact.name, end)
      : fact.kind === "dependency" && !majorsIn(view.tree, renamed ?? file, fact.name)
        ? manifestOfMoved(view, file, fact.name, end)
        : undefined;
  return moved ? { file: moved, holds: holdsIn(view.tree, { ...fact, file: moved }) } : { file: renamed };
}

/** Follows a fact through renames and moves, to where it holds now or to the change that ended it. */
export function judge(view: View, recorded: Fact, since: Since, memory: CheckoutMemory): Verdict {
  let [fact, isUncommitted] = [recorded, false];
  for (let moves = 0; moves < MAX_MOVES && !isUnreadable(view, fact); moves++) {
    if (holdsIn(view.tree, fact)) return { state: "holds", fact, isUncommitted };
    const last = endOf(view, fact);
    const end = last && (moves > 0 || isLater(view, last, since)) ? last : undefined;
    if (!end && (!memory.hasSeen(view, fact) || livesElsewhere(view, fact))) break;
    const next = nextFile(view, fact, memory, end);
    isUncommitted ||= !end?.commit;
    fact = { ...fact, file: next.file ?? fact.file };
    if (!next.holds) return { state: "ended", fact, isUncommitted };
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

/** The file, name or dependency that a reason is about. */
export const subjectOf = (reason: string): string =>
  /^`?(.+?)`? (?:is gone$|is no longer in |went from )/.exec(reason)?.[1] ?? reason;
