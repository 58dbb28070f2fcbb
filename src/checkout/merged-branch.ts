import type { Commits } from "./commits.js";

/** The share is below 1 because a conflict may have been resolved on the way. */
const LANDED_SHARE = 0.9;
const MAX_FILES = 200;
const MAX_COMMITS = 300;
const PATCH = ["-r", "-U0", "--no-ext-diff", "--no-textconv", "--no-color"];

const editsIn = (patch: string[]): string[] => patch.filter((line) => /^(?!\+\+\+ |--- )[+-].*\w/.test(line));

/** A branch is merged if the trunk has its work. After a squash or a rebase, only the same edits show that. */
export function isMergedInto(commits: Commits, branch: string, trunk: string): boolean {
  const base = commits.commonAncestor(branch, trunk);
  if (base === branch) return true;
  if (!base || base === trunk) return false;
  const { git } = commits;
  const files = git.fields("diff-tree", ["-r", "--name-only", base, branch]).slice(0, MAX_FILES);
  if (files.length === 0) return false;
  const since = git.lines("rev-list", ["--no-merges", trunk, `^${base}`, "--", ...files]).slice(-MAX_COMMITS);
  if (since.length === 0) return false;
  const theirs = new Set(git.lines("diff-tree", ["--stdin", ...PATCH, "--", ...files], `${since.join("\n")}\n`));
  const ours = editsIn(git.lines("diff-tree", [...PATCH, base, branch, "--", ...files]));
  return ours.length > 0 && ours.filter((edit) => theirs.has(edit)).length >= ours.length * LANDED_SHARE;
}
