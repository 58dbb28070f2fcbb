import { everSince, hasWork, reachOf, unmergedWork } from "../checkout/branch-work.js";
import { isLater, startOf } from "../checkout/changes.js";
import type { Checkout, View } from "../checkout/checkout.js";
import type { CheckoutState, Sighting } from "../checkout/checkout-state.js";
import { type Fact, holdsIn } from "../checkout/facts.js";
import { isMergedInto } from "../checkout/merged-branch.js";
import type { Files } from "../checkout/tree.js";
import { redact } from "../core/redact/redact.js";
import { isTrunk } from "../vault/branch-names.js";
import { withDoubts } from "../vault/doubts.js";
import { parseFrontmatter } from "../vault/frontmatter.js";
import type { Note } from "../vault/note.js";
import { setProperties } from "../vault/set-properties.js";
import { BRANCH_LINES, MERGED_INTO, NOT_ON, type UnmergedWork, unmergedProperties } from "../vault/unmerged.js";
import type { Finding } from "./check-note.js";

const MAX_OTHER_BRANCHES = 200;

export interface Missed {
  branch: string;
  tip: string;
}

/** This is a note that was made on a branch, and what this checkout knows of that branch and the trunk. */
interface Case {
  checkout: Checkout;
  branch: string;
  trunks: View[];
  finding: Finding;
  facts: Fact[];
  paths: string[];
  lines: string[];
  /** The note's work is no older than this. */
  time: number;
  /** This is the branch's last commit that this machine knows of. */
  tip?: string;
}

const holdsAll =
  (facts: Fact[]) =>
  (files: Files): boolean =>
    facts.every((fact) => holdsIn(files, fact));

/** The branch was merged with commits to the note's files, and nothing of the note's work waits to be committed. */
function isBranchMerged({ checkout, branch, paths, lines, time, tip }: Case, { history }: View): boolean {
  if (!history || !tip || !history.commits.find(tip)) return false;
  const { commits } = history;
  const hasIt = hasWork(lines, paths);
  if (checkout.hasBranch(branch) && hasIt(checkout.viewOf(branch).tree) && !hasIt(commits.filesAt(tip))) return false;
  // A branch that never had a commit of its own lies inside the trunk too, so only what it changed later counts there.
  const [[last] = []] = commits.changing(tip, paths);
  const isOwn = last && (!commits.contains(history.tip, last.id) || last.time > time);
  return isOwn === true && isMergedInto(commits, tip, history.tip);
}

/** The trunk has the sampled lines, or has gained what the note names, or has the branch as it was last seen. */
function hasLanded(one: Case, trunk: View): boolean {
  const { facts, paths, lines, time, tip, finding } = one;
  const hasIt = lines.length > 0 ? hasWork(lines, paths) : holdsAll(facts);
  if (everSince(trunk, paths, { time: lines.length > 0 ? time : 0 }, hasIt)) return true;
  // A plain merge brings commits that are older than the note.
  const { history } = trunk;
  const isMerged = (id?: string): boolean =>
    Boolean(id && history?.commits.contains(history.tip, id) && hasIt(history.commits.filesAt(id)));
  if (isMerged(tip && history?.commits.find(tip)?.id) || isMerged(finding.since.id)) return true;
  const isGained = (fact: Fact): boolean => {
    const start = startOf(trunk, fact);
    return start?.commit !== undefined && start.commit.time >= time && isLater(trunk, start, finding.since);
  };
  return (holdsAll(facts)(trunk.tree) && facts.some(isGained)) || isBranchMerged(one, trunk);
}

/** A branch may have been renamed, or merged into another that is still open, or its work may lie in the folder. */
function livesOn({ checkout, facts, paths, lines }: Case): boolean {
  const { tree, history } = checkout.inHand();
  const tips = checkout.tips().slice(0, MAX_OTHER_BRANCHES);
  history?.commits.load(tips, paths);
  const others = tips.flatMap((tip) => history?.commits.filesAt(tip) ?? []);
  return [tree, ...others].some(lines.length > 0 ? hasWork(lines, paths) : holdsAll(facts));
}

/** Without the branch, all that can be seen is that the trunk never had something that the note rests on. */
function absentWork({ trunks, facts, paths, finding }: Case, trunk: string): UnmergedWork | undefined {
  const isAbsent = (fact: Fact): boolean =>
    !trunks.some((view) => everSince(view, paths, { time: 0 }, holdsAll([fact])));
  return finding.isUnsure && facts.some(isAbsent) ? { trunk, lines: [] } : undefined;
}

/** Notes from before sightings were kept tell by their commit whether this clone has had the branch. */
function sightingByCommit({ since }: Finding, trunks: View[]): Sighting | undefined {
  const commits = trunks[0]?.history?.commits;
  const commit = since.id ? commits?.find(since.id) : undefined;
  const isOnTrunk = trunks.some(({ history }) => commit && history && commits?.contains(history.tip, commit.id));
  return commit && !isOnTrunk ? { tip: commit.id } : undefined;
}

/**
 * A note about a branch's own code is marked until that code reaches the trunk, and doubted once the branch is gone without
 * it. Only a machine that has seen the branch can miss it, and it does so once. The result is undefined for other notes.
 */
export function checkBranch(
  text: string,
  note: Note,
  finding: Finding,
  checkout: Checkout,
  memory: CheckoutState,
): { text: string; missed?: Missed } | undefined {
  const { branch, date: time = 0, title, statedBy, triggers } = note;
  const trunk = branch && !isTrunk(branch) ? checkout.trunkName() : undefined;
  if (!branch || !trunk || trunk === branch) return undefined;
  const { properties } = parseFrontmatter(text);
  const lifted = (more: { [MERGED_INTO]?: string } = {}): { text: string } => ({
    text: withDoubts(setProperties(text, { [NOT_ON]: null, [BRANCH_LINES]: null, ...more }), "branch", []),
  });
  // A sync may have joined one machine's mark with another's news of the merge.
  if (properties[MERGED_INTO]) return lifted();
  const reach = reachOf({ title, statedBy, always: triggers.always, isStated: finding.isStated });
  if (reach === "none") return properties[NOT_ON] ? lifted() : undefined;

  const [trunks, isHere] = [checkout.copiesOf(trunk), checkout.hasBranch(branch)];
  const listed = finding.isStated ? [] : finding.files.map((file): Fact => ({ kind: "file", file }));
  // A note from an imported session may have nothing but its files.
  const facts =
    finding.recorded.length > 0 ? finding.recorded : listed.filter(({ file }) => !checkout.inHand().tree.has(file));
  const paths = [...new Set([...facts, ...finding.facts].map(({ file }) => file))];
  const lines = [properties[BRANCH_LINES]].flat().filter((line): line is string => /^-?[\da-f]+$/.test(String(line)));
  const one: Case = { checkout, branch, trunks, finding, facts, paths, lines, time };
  if (facts.length === 0) return undefined;

  let marked = text;
  if (!properties[NOT_ON]) {
    const work = isHere ? unmergedWork(checkout, branch, facts, reach, time) : absentWork(one, trunk);
    if (!work) return undefined;
    one.lines = work.lines;
    marked = setProperties(text, unmergedProperties(work));
  }
  const tipNow = isHere ? checkout.viewOf(branch).history?.tip : undefined;
  const sighting = tipNow ? { tip: tipNow } : (memory.sightingOf(branch) ?? sightingByCommit(finding, trunks));
  one.tip = sighting?.tip;
  if (trunks.some((view) => hasLanded(one, view))) return lifted({ [MERGED_INTO]: trunk });
  if (tipNow) memory.recordSighting(branch, { tip: tipNow });
  // What is left of a remote's branch may only be waiting to be pruned, so it does not overrule another machine.
  if (isHere) return { text: checkout.localTip(branch) ? withDoubts(marked, "branch", []) : marked };
  if (!sighting || sighting.isMissed || livesOn(one)) return { text: marked };
  const reason = redact(`the branch ${branch} is gone, and its code never reached ${trunk}`);
  return { text: withDoubts(marked, "branch", [reason]), missed: { branch, tip: sighting.tip } };
}
